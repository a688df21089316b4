"""Reading genotype files, and the PGEN store made from them."""

"""What an outside GWAS knows: its checks, and the effects that it implies."""

"""From the nominees of every method to confirmed loci."""

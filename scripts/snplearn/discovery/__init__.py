"""From the tests in all people to loci, credible sets and genes; nominees; follow-up."""

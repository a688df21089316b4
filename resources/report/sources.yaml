# What the report lists under each citation that its methods paragraph holds.
Bracher-Smith et al. 2025: Machine learning in Alzheimer's disease genetics. Nature Communications. doi:10.1038/s41467-025-61650-z
DeLong et al. 1988: "Comparing the areas under two or more correlated receiver operating characteristic curves: a nonparametric approach. Biometrics 44:837-845."
Efron 1977: The efficiency of Cox's likelihood function for censored data. Journal of the American Statistical Association 72:557-565.
Harrell et al. 1982: Evaluating the yield of medical tests. JAMA 247:2543-2546.
Hunter 1976: An upper bound for the probability of a union. Journal of Applied Probability 13:597-603.
Janes and Pepe 2009: Adjusting for covariate effects on classification accuracy using the covariate-adjusted receiver operating characteristic curve. Biometrika 96:371-382.
Jo et al. 2022: "Deep learning-based identification of genetic variants: application to Alzheimer's disease classification. Briefings in Bioinformatics 23:bbac022."
Liu et al. 2019: "ACAT: a fast and powerful p value combination method for rare-variant analysis in sequencing studies. American Journal of Human Genetics 104:410-421."
Loh et al. 2015: Efficient Bayesian mixed-model analysis increases association power in large cohorts. Nature Genetics 47:284-290.
Manichaikul et al. 2010: Robust relationship inference in genome-wide association studies. Bioinformatics 26:2867-2873.
Monk et al. 2021: A machine learning method to identify genetic variants potentially associated with Alzheimer's disease. Frontiers in Genetics 12:647436.
Wang et al. 2020: A simple new approach to variable selection in regression, with application to genetic fine mapping. Journal of the Royal Statistical Society B 82:1273-1300.
Wu et al. 2011: Rare-variant association testing for sequencing data with the sequence kernel association test. American Journal of Human Genetics 89:82-93.
Zhou et al. 2022: SAIGE-GENE+ improves the efficiency and accuracy of set-based rare variant association tests. Nature Genetics 54:1466-1469.

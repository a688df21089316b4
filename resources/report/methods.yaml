# How the report's methods paragraph names each method. Braces take that method's settings.
methods:
  fisher: Fisher's exact test
  gwas: a logistic score test
  screen: additive, genotypic and pairwise scans
  swat: "convolutional networks on sliding windows of {window} variants, after Jo et al. 2022"
  logistic: logistic regression
  mlp: "a network with hidden layers of {hidden}, after Monk et al. 2021"
  stepwise: stepwise logistic regression with dominance and pair terms
  xgboost: "gradient-boosted trees tuned over {draws} random settings, after Bracher-Smith et al. 2025"
  forest: "a random forest of {trees} trees of depth {depth}"
  cnn: "a convolutional network with kernel {kernel}, after Jo et al. 2022"
  mbmdr: model-based multifactor dimensionality reduction, after Bracher-Smith et al. 2025
  gennet: a sparse network of genes and Gene Ontology terms, after Bracher-Smith et al. 2025
  prs: a variational Bayes polygenic score, after Bracher-Smith et al. 2025
  ensemble: a non-negative stack of the other models
  netsnp: the shift in a network's output with each variant's genotype, after Monk et al. 2021
  boruta: SHAP values of the boosted trees against shuffled copies, after Bracher-Smith et al. 2025
sources:
  Bracher-Smith et al. 2025: Machine learning in Alzheimer's disease genetics. Nature Communications. doi:10.1038/s41467-025-61650-z
  DeLong et al. 1988: "Comparing the areas under two or more correlated receiver operating characteristic curves: a nonparametric approach. Biometrics 44:837-845."
  Janes and Pepe 2009: Adjusting for covariate effects on classification accuracy using the covariate-adjusted receiver operating characteristic curve. Biometrika 96:371-382.
  Jo et al. 2022: "Deep learning-based identification of genetic variants: application to Alzheimer's disease classification. Briefings in Bioinformatics 23:bbac022."
  Manichaikul et al. 2010: Robust relationship inference in genome-wide association studies. Bioinformatics 26:2867-2873.
  Monk et al. 2021: A machine learning method to identify genetic variants potentially associated with Alzheimer's disease. Frontiers in Genetics 12:647436.
  Rüger 1978: Das maximale Signifikanzniveau des Tests "Lehne H0 ab, wenn k unter n gegebenen Tests zur Ablehnung führen". Metrika 25:171-178.

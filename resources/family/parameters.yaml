# Genin et al. 2011 (Mol Psychiatry 16:903): the risk by 85 of men and of women, here from age 50.
risk_by_85: [0.11, 0.14]
# Incidence doubles in about this many years. We let it level off at 95, where data are thin.
doubling_years: 5
# Of e2, in the 2,504 people of 1000 Genomes phase 3.
e2_frequency: 0.075
# Hazard ratios between people of equal polygenic value, which are larger than a population shows.
# e3/e4 and e4/e4 are fitted to Genin et al. The rest are the odds ratios of Farrer et al. 1997
# (JAMA 278:1349), with their logarithms scaled as that of e3/e4 is.
apoe: {e2/e2: 0.47, e2/e3: 0.47, e3/e3: 1, e2/e4: 4.12, e3/e4: 5.61, e4/e4: 25.4}

# The rest is from Hane et al. 2018. Each triple is for 0, 1 and 2 copies of APOE e4.
paper_prior: [0.865, 0.09, 0.045]
onset_mean: [84, 76, 68]
onset_sd: 8.2
# Risk by age t is ceiling * exp(-exp(-rate * (t - midpoint))).
ceiling: [0.225, 0.4962, 0.9377]
rate: [0.116, 0.1295, 0.137]
midpoint: [80.92, 72.294, 64.09]
# Each level: prevalence in %, raw hazard ratio, and the paper's own multiplier.
# Its two diet rows are swapped back. Brain injury is too rare to move the average.
factors:
  race:
    white: [63, 1.25, 1.0]
    black: [14, 1.73, 1.346]
    hispanic: [14, 1.29, 1.0]
    asian: [6, 1, 0.78]
    aboriginal: [1, 1.42, 1.11]
    other: [0, 1.3107, 1.0]  # or mixed; ours, as the average
  diabetes:
    "no": [74, 1, 0.855]
    "yes": [26, 1.62, 1.41]
  tbi:
    none: [100, 1, 1]
    mild: [0, 1, 1]
    moderate: [0, 2.3, 2.2]
    severe: [0, 4.5, 4.5]
  education:
    secondary: [68, 1, 0.855]
    primary: [32, 1.78, 1.522]
  exercise:
    none: [25.7, 1, 1.33]
    some: [35.8, 0.71, 0.94]
    regular: [38.5, 0.63, 0.84]
  diet:
    mediterranean: [26.9, 0.6, 0.67]
    other: [73.1, 1, 1.12]

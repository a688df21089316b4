# Every setting, with its only default. A key that is not here is an error.
$schema: https://json-schema.org/draft/2020-12/schema
type: object

$defs:
  select: &select
    description: The ranker that chooses the variants.
    type: string
  top: &top
    description: How many of its best variants to use.
    type: integer
    minimum: 1
    default: 50
  section: &section
    type: object
    default: {}
  count: &count
    type: integer
    minimum: 1
  share: &share
    type: number
    minimum: 0
    maximum: 1
  text: &text
    type: string
    minLength: 1
  texts: &texts
    type: array
    items: *text

properties:
  title:
    <<: *text
    description: The report's heading.
    default: snplearn report
  preset:
    description: Start from one paper's settings, in config/presets/. Your own settings win.
    type: string
  genotypes:
    <<: *texts
    description: A path, a glob or a list of them, ending in .vcf, .vcf.gz, .bcf, .bed or .pgen.
    minItems: 1
  build:
    description: The genome build. `other` allows any species and has no APOE features.
    enum: [GRCh37, GRCh38, other]
    default: GRCh38
  phenotypes:
    type: object
    required: [file, status, case, control]
    properties:
      file: {<<: *text, description: "A table with a header and one row per person: text or .xlsx."}
      id: {<<: *text, description: The column of sample IDs., default: IID}
      status: {<<: *text, description: The column that says who is a case.}
      case: {<<: *texts, description: "The value, or values, that mean a case.", minItems: 1}
      control: {<<: *texts, description: "The value, or values, that mean a control.", minItems: 1}
      cohort: {<<: *texts, description: "The column of sites or batches. A list crosses columns."}
      covariates: {<<: *texts, description: Columns to adjust for. Text makes categories., uniqueItems: true}
      sex: {<<: *text, description: "The column of sex. If unset: a column named sex or gender, or else the .fam or .psam."}
      onset_age: {<<: *text, description: The column of age at onset.}
      pathology: {<<: *text, description: "The column of a numeric measure of pathology, such as Braak stage."}
      apoe: {<<: *text, description: "The column of lab-typed APOE genotypes, such as e3/e4. They fill the two APOE variants."}
  samples:
    <<: *section
    properties:
      keep: {<<: *text, description: A file of the only IDs to study.}
      remove: {<<: *text, description: A file of IDs to leave out.}
  import:
    <<: *section
    properties:
      min_gq: {description: Calls with a lower GQ become missing., type: number, minimum: 0, default: 0}
      min_dp: {description: Calls with a lower DP become missing., type: number, minimum: 0, default: 0}
      prefer_dosages: {description: "Read DS in place of GT, where a record has both.", type: boolean, default: false}
  qc:
    <<: *section
    properties:
      pass_only: {description: "Drop variants whose FILTER is neither PASS nor `.`.", type: boolean, default: true}
      call_rate:
        description: "The lowest call rate of a person or variant. `auto` is 0.95, but spares people who miss under 10 calls, and small panels that were typed selectively."
        anyOf: [*share, {enum: [auto]}]
        default: auto
      min_maf: {<<: *share, description: The lowest minor allele frequency., maximum: 0.5, default: 0}
      hwe: {<<: *share, description: Drop variants with a lower Hardy-Weinberg p., default: 1.0e-6}
      hwe_test:
        description: Mixed ancestry and true risk loci lack heterozygotes, so by default only an excess fails.
        enum: [excess_heterozygotes, two_sided]
        default: excess_heterozygotes
      min_r2: {<<: *share, description: "The lowest imputation r², where the file gives one.", default: 0.3}
      heterozygosity_check: {description: "Drop samples with far too many heterozygotes, a sign of contamination.", type: boolean, default: true}
      sex_check: {description: Drop people whose heterozygosity on X contradicts their sex., type: boolean, default: true}
      drop_ancestry_outliers: {description: Drop the few people who lie far from the rest on a principal component., type: boolean, default: false}
  clump:
    <<: *section
    properties:
      enabled: {description: Keep one variant of each clump in strong LD., type: boolean, default: false}
      r2: {<<: *share, description: The LD above which variants clump., default: 0.75}
      distance: {<<: *count, description: "How far apart, in bases, they can be.", default: 1000000}
      p_values: {<<: *text, description: "A GWAS-SSF file from other people, which decides who leads a clump. If unset, frequency does."}
  pcs:
    description: Principal components to adjust for; 0 for none. At most one per 20 people is used.
    type: integer
    minimum: 0
    maximum: 100
    default: 10
  splits:
    <<: *section
    properties:
      count: {<<: *count, description: How many splits to draw., maximum: 10000, default: 4}
      test_fraction: {description: The share of people to test., type: number, exclusiveMinimum: 0, exclusiveMaximum: 1, default: 0.3}
      test_size: {<<: *count, description: "The number of people to test, in place of `test_fraction`."}
      train_size: {<<: *count, description: "The number of training people, validation included. If unset, all who can."}
      validation_fraction: {description: The share of training people kept for tuning., type: number, exclusiveMinimum: 0, maximum: 0.5, default: 0.15}
      by: {description: "`cohort` holds out whole cohorts.", enum: [person, cohort], default: person}
      balance: {description: "Train on as many cases as controls in each cohort. Cohorts too small or too one-sided for that are left out.", type: boolean, default: false}
      max_kinship:
        description: "People more closely related than this stay on one side. `auto` reaches first cousins where the variants can tell them, and cuts a family that is too large to keep whole. `null` skips the search for relatives and duplicates."
        anyOf: [{type: number, exclusiveMinimum: 0, maximum: 0.5}, {enum: [auto, null]}]
        default: auto
      column: {<<: *text, description: "A phenotype column of `train` and `test`, for one fixed split."}
  snp_sets:
    description: Named sets of variants. Every model runs on each. The first leads the report.
    type: object
    default: {all: {}}
    minProperties: 1
    propertyNames: {pattern: "^[A-Za-z0-9][A-Za-z0-9_.-]*$"}
    additionalProperties:
      type: object
      properties:
        include: {<<: *texts, description: "Use only these: `apoe` (the region), `apoe_variants`, `known_loci`, `imputed`, `new_samples` (what `predict.genotypes` has), `chrom:start-end`, or a file of variant names or IDs."}
        exclude: {<<: *texts, description: Leave these out. The forms are the same.}
        ranks: {description: "Use these ranks, such as `[51, 100]`, in place of a model's `top`.", type: array, items: *count, minItems: 2, maxItems: 2}
  models:
    description: The models to train and test.
    type: array
    items: {type: string}
    uniqueItems: true
    minItems: 1
    default: [mlp, logistic, stepwise, xgboost, prs, ensemble]
  scores:
    description: Per-variant scores to compute. They nominate for confirmation too.
    type: array
    items: {type: string}
    uniqueItems: true
    default: [netsnp]
  discover:
    <<: *section
    properties:
      splits: {<<: *count, description: Scores and confirmation use at most this many splits., default: 20}
  studies:
    description: Side analyses, each with a table and a figure. They use the first SNP set.
    type: array
    items: {type: string}
    uniqueItems: true
    default: []
  cost_ratio:
    description: The cost of a false positive over that of a false negative, for the optimal operating point.
    type: number
    exclusiveMinimum: 0
    default: 1
  annotation:
    <<: *section
    properties:
      genes: {<<: *text, description: A GTF of the same build.}
      known_loci: {<<: *text, description: "A file of gene symbols, in place of the published Alzheimer's loci."}
      ontology: {<<: *text, description: The Gene Ontology as an OBO file.}
      gene_terms: {<<: *text, description: A GAF file of genes and their terms.}
      gene_sets: {<<: *text, description: "A GMT file of gene sets, such as cell types."}
      replication: {<<: *text, description: An outside GWAS-SSF file in which to look the hits up.}
      download: {description: "Download `genes`, `ontology` and `gene_terms` where they are unset.", type: boolean, default: false}
      urls:
        <<: *section
        properties:
          genes: &url {description: "Where to download it, in place of the pinned release.", type: string, pattern: "^(https?|ftp)://"}
          ontology: *url
          gene_terms: *url
  predict:
    <<: *section
    properties:
      genotypes: {<<: *texts, description: "The new cohort's files, in the forms of `genotypes`.", minItems: 1}
      models: {<<: *text, description: "A folder of saved models. If unset, this run's."}
      build: {description: "The new cohort's build, to check against the models'. If unset, `build`.", enum: [GRCh37, GRCh38, other]}
      absent:
        description: What a variant counts as when the files lack it. `reference` suits a sequencing VCF that lists only non-reference sites.
        enum: [missing, reference]
        default: missing
      min_overlap: {<<: *share, description: The share of a model's variants that must be found., default: 0.5}
      prevalence: {description: Of the disease where the new people come from., type: number, exclusiveMinimum: 0, exclusiveMaximum: 1, default: 0.1}
      phenotypes:
        description: The new cohort's table, for outside validation. A path, or these keys; unset ones are as in `phenotypes`.
        type: object
        required: [file]
        properties: {file: *text, id: *text, status: *text, case: *texts, control: *texts, cohort: *texts, covariates: *texts, sex: *text}
  family_risk:
    <<: *section
    properties:
      pedigree: {<<: *text, description: A table with one row per relative.}
      subject: {<<: *text, description: "Whose risk is wanted. If unset: the person called `subject`, or the only one with no child."}
      validation: {<<: *text, description: "A table of many families or unrelated people, in which to test the predictions."}
      mode: {description: "`default` is exact inference; `paper` gives the published numbers.", enum: [default, paper], default: default}
      e4_frequency: {description: Of the allele in the population., type: number, exclusiveMinimum: 0, exclusiveMaximum: 1, default: 0.137}
      other_causes: {<<: *share, description: The chance that a relative's record is a wrong diagnosis or has another cause., default: 0.2}
  seed: {description: Seeds every random choice., type: integer, default: 1}
  device:
    description: Where networks and trees train. `auto` takes a GPU if the job has one.
    enum: [auto, cpu, cuda]
    default: auto
  jobs:
    <<: *section
    properties:
      minutes: {description: "Scans and fits are cut into jobs of about this long, on 2 cores. No result depends on it.", type: number, exclusiveMinimum: 0, default: 10}
      most: {<<: *count, description: The most jobs that share one scan or fit., default: 200}

  screen:
    <<: *section
    properties:
      min_maf: &min_maf {<<: *share, description: The lowest minor allele frequency to use., default: 0.01}
      variants: {<<: *count, description: Variants kept by each of the additive and genotypic tests., default: 2000}
      pairs: {<<: *count, description: Pairs kept., default: 1000}
      pair_budget: {<<: *count, description: "With more pairs than this, only the best variants are paired with all others.", default: 1000000000}
  logistic:
    <<: *section
    properties:
      select: *select
      top: *top
      ridge: {description: "The L2 penalty, which keeps separated and duplicated variants finite.", type: number, exclusiveMinimum: 0, default: 1}
  mlp:
    <<: *section
    properties:
      select: *select
      top: *top
      hidden: &hidden {description: Units per hidden layer., type: array, items: *count, minItems: 1, default: [50, 10]}
      heterozygosity: &heterozygosity {description: Give the network each variant's heterozygosity beside its dosage., type: boolean, default: true}
      weight_decay: &decay {description: The L2 penalty., type: number, minimum: 0, default: 0.3}
      sparsity:
        description: Strengths of the lasso that switches inputs off. One network is trained with each.
        type: array
        items: {type: number, minimum: 0}
        minItems: 1
        default: [0.15, 0.3, 0.6, 1.2]
      epochs: &epochs {<<: *count, description: The most training steps., default: 1000}
      patience: &patience {<<: *count, description: Stop after this many steps with no gain on validation people., default: 20}
  stepwise:
    <<: *section
    properties:
      select: &from_screen {<<: *select, default: screen}
      top: {<<: *top, default: 6000}
      terms: {<<: *count, description: The most terms., default: 300}
      patience: {<<: *patience, default: 20}
  xgboost:
    <<: *section
    properties:
      select: *from_screen
      top: {<<: *top, default: 1000}
      draws: {<<: *count, description: Settings tried by random search., default: 20}
      rounds: {<<: *count, description: The most trees., default: 2000}
      patience: {<<: *patience, default: 50}
  forest:
    <<: *section
    properties:
      select: *from_screen
      top: {<<: *top, default: 1000}
      trees: {<<: *count, description: The number of trees., default: 200}
      depth: {<<: *count, description: Their greatest depth., default: 6}
      leaf_size: {<<: *count, description: The fewest people in a leaf., default: 10}
      variant_share: {description: The share of variants tried at each node., type: number, exclusiveMinimum: 0, maximum: 1, default: 0.2}
  swat:
    <<: *section
    properties:
      min_maf: *min_maf
      window: {description: Variants per fragment and per window., type: integer, minimum: 2, maximum: 1000, default: 40}
      metric:
        description: What a window is measured by, in people that it did not train on. The paper has `accuracy`.
        enum: [gain, accuracy]
        default: gain
      rescored_share: {<<: *share, description: The share of fragments that are measured again in the other four turns of the folds., default: 0.1}
      kept_share: {<<: *share, description: The share of fragments to slide windows over., default: 0.015}
      fewest_kept: {<<: *count, description: The fewest fragments to slide windows over., default: 20}
      heterozygosity: *heterozygosity
      emphasis: &emphasis {description: "Scale each input by its association in the people that the network trains on. The paper does not.", type: boolean, default: true}
      kernel: &kernel {<<: *count, description: Variants per filter., default: 10}
      filters: &filters {<<: *count, description: Filters of the convolution., default: 20}
      dense: &dense {<<: *count, description: Units of the dense layer., default: 64}
      batch: &batch {<<: *count, description: The most people in one step of Adam., default: 32}
      rate: &rate {description: Adam's learning rate., type: number, exclusiveMinimum: 0, default: 0.001}
      epochs: {<<: *count, description: The most epochs., default: 30}
      patience: &calm_epochs {<<: *count, description: Stop after this many epochs with no gain., default: 3}
      grace:
        description: From this epoch on, stop a window that gains too slowly on the covariates alone. `null` never does.
        type: [integer, "null"]
        minimum: 1
        default: 1
  cnn:
    <<: *section
    properties:
      select: &from_swat {<<: *select, default: swat}
      top: {<<: *top, default: 1000}
      heterozygosity: *heterozygosity
      emphasis: *emphasis
      kernel: {<<: *kernel, default: 5}
      filters: *filters
      dense: *dense
      batch: *batch
      rate: *rate
      epochs: {<<: *count, description: The most epochs., default: 100}
      patience: {<<: *calm_epochs, default: 5}
  mbmdr:
    <<: *section
    properties:
      select: {<<: *from_screen, description: The ranker that gives the pairs. Single variants are all scanned.}
      top: {<<: *top, default: 6000}
  gennet:
    <<: *section
    properties:
      min_maf: *min_maf
      batch: {description: Batch sizes to try., type: array, items: {type: integer, multipleOf: 256, minimum: 256}, minItems: 1, default: [256, 1024]}
      rate: {description: Learning rates to try., type: array, items: {type: number, exclusiveMinimum: 0}, minItems: 1, default: [0.001, 0.01]}
      lasso: {description: "Strengths to try of the lasso on variants, in standard errors.", type: array, items: {type: number, minimum: 0}, minItems: 1, default: [2, 4]}
      epochs: {<<: *epochs, description: The most epochs., default: 100}
      patience: {<<: *patience, description: Stop after this many epochs with no gain on validation people., default: 10}
  prs:
    <<: *section
    properties:
      min_maf: *min_maf
      alpha: {description: "A variant's expected heritability goes as [f(1 - f)]^(1 + alpha).", type: number, default: -0.25}
  ensemble:
    <<: *section
    properties:
      shrinkage: {description: How strongly the weights are pulled toward the best member., type: number, exclusiveMinimum: 0, default: 50}
  boruta:
    <<: *section
    properties:
      rounds: {<<: *count, description: The most refits against shuffled copies., default: 30}
  interactions:
    <<: *section
    properties:
      top: {<<: *count, description: "How many loci to pair, from the best confirmed down.", default: 40}
  netsnp:
    <<: *section
    properties:
      select: *select
      top: {<<: *top, description: How many of its best variants are targets., default: 4000}
      inputs: {description: "Variants per network, the target included.", type: integer, minimum: 2, default: 50}
      max_r2: {<<: *share, description: "A variant is no input if it is in more LD than this with a better one. The paper has 1.", default: 0.2}
      hidden: *hidden
      weight_decay: {<<: *decay, minimum: 0.001, default: 10}
      epochs: {<<: *epochs, default: 60}
      random_targets: {<<: *count, description: "Variants drawn at random per frequency bin, for the band.", default: 100}
      from_scratch: {description: "Train every target's network anew, as the paper did. Far slower.", type: boolean, default: false}

  qq:
    <<: *section
    properties:
      shuffles: {<<: *count, description: How many times to shuffle the labels., default: 100}
  cohort_check:
    <<: *section
    properties:
      splits: &few_splits {<<: *count, description: The most splits to use., default: 5}
  learning_curve:
    <<: *section
    properties:
      splits: *few_splits
      shares:
        description: The shares of the training people to try.
        type: array
        items: {type: number, exclusiveMinimum: 0, maximum: 1}
        minItems: 1
        default: [0.125, 0.25, 0.5, 0.75, 1]
  simulated_diseases:
    <<: *section
    properties:
      diseases: {<<: *count, description: How many diseases to make up., default: 33}
  window_study:
    <<: *section
    properties:
      select: {<<: *from_swat, description: "The ranker whose best variant is the centre, unless `region` is set."}
      region: {description: "`chrom:start-end`. Its middle variant is the centre.", type: string, pattern: "^[^:]+:[0-9][0-9,]*-[0-9][0-9,]*$"}
      widths: {description: Variants per window., type: array, items: *count, minItems: 1, default: [10, 20, 40, 60, 100, 200]}
  top_sweep:
    <<: *section
    properties:
      select: *from_swat
      sizes:
        description: How many of its best variants to try.
        type: array
        items: *count
        minItems: 1
        default: [100, 200, 300, 400, 500, 1000, 2000, 3000, 4000, 5000, 10000]
      models:
        description: The models to compare.
        type: array
        items: {type: string, enum: [cnn, xgboost, forest, mlp, logistic, stepwise]}
        minItems: 1
        uniqueItems: true
        default: [cnn, xgboost, forest]
      splits: {<<: *few_splits, default: 10}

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
      file: {<<: *text, description: A table with a header and one row per person.}
      id: {<<: *text, description: The column of sample IDs., default: IID}
      status: {<<: *text, description: The column that says who is a case.}
      case: {<<: *texts, description: "The value, or values, that mean a case.", minItems: 1}
      control: {<<: *texts, description: "The value, or values, that mean a control.", minItems: 1}
      cohort: {<<: *texts, description: "The column of sites or batches. A list crosses columns."}
      covariates: {<<: *texts, description: Columns to adjust for. Text makes categories., uniqueItems: true}
      sex: {<<: *text, description: "The column of sex. If unset: a column named sex or gender, or else the .fam or .psam."}
      onset_age: {<<: *text, description: The column of age at onset.}
      pathology: {<<: *text, description: "The column of a numeric measure of pathology, such as Braak stage."}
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
  qc:
    <<: *section
    properties:
      pass_only: {description: "Drop variants whose FILTER is neither PASS nor `.`.", type: boolean, default: true}
      call_rate: {<<: *share, description: The lowest call rate of a person or variant., default: 0.95}
      min_maf: {<<: *share, description: The lowest minor allele frequency., maximum: 0.5, default: 0}
      hwe: {<<: *share, description: Drop variants with a lower Hardy-Weinberg p., default: 1.0e-6}
      hwe_test:
        description: Mixed ancestry and true risk loci lack heterozygotes, so by default only an excess fails.
        enum: [excess_heterozygotes, two_sided]
        default: excess_heterozygotes
      min_r2: {<<: *share, description: "The lowest imputation r², where the file gives one.", default: 0.3}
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
      balance: {description: "Train on as many cases as controls in each cohort. If unset, true when a cohort is named.", type: boolean}
      max_kinship:
        description: People more closely related than this stay on one side. `null` skips the search for relatives and duplicates.
        type: [number, "null"]
        exclusiveMinimum: 0
        maximum: 0.5
        default: 0.0884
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
        include: {<<: *texts, description: "Use only these: `apoe` (the region), `apoe_variants`, `known_loci`, `imputed`, `chrom:start-end`, or a file of variant names or IDs."}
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
      splits_per_job: {<<: *count, description: A score is computed in jobs of at most this many splits., default: 10}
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
  seed: {description: Seeds every random choice., type: integer, default: 1}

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
      heterozygosity: {description: Give the network each variant's heterozygosity beside its dosage., type: boolean, default: true}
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

# `make format` writes this from the settings' types.
additionalProperties: false
properties:
  title: {default: snplearn report, description: The report's heading., minLength: 1, type: string}
  preset:
    description: Start from one paper's settings, in config/presets/. Your own settings win.
    type: string
    enum: [eadb, netsnp, swat]
  genotypes:
    description: A path, a glob or a list of them, ending in .vcf, .vcf.gz, .bcf, .bed, .pgen or .bgen.
    items: {minLength: 1, type: string}
    minItems: 1
    type: array
  build:
    default: GRCh38
    description: The genome build. `other` allows any species and has no APOE features.
    enum: [GRCh37, GRCh38, other]
    type: string
  phenotypes:
    additionalProperties: false
    properties:
      file: {description: 'A table with a header and one row per person or visit: text or .xlsx.', minLength: 1,
        type: string}
      id: {default: IID, description: The column of sample IDs., minLength: 1, type: string}
      cohort:
        default: []
        description: The column of sites or batches. A list crosses columns.
        items: {minLength: 1, type: string}
        type: array
      sex: {description: 'The column of sex. If unset: a column named sex or gender, or else the .fam
          or .psam.', minLength: 1, type: string}
      missing:
        default: []
        description: Codes that mean unknown in any column but the ID, as in `[-1, -4, 999]`.
        items: {minLength: 1, type: string}
        type: array
      visit:
        additionalProperties: false
        properties:
          order: {description: 'For a table with a row per visit: the column of dates or numbers that
              orders them.', minLength: 1, type: string}
          take:
            default: last
            description: Which of the visits that have a trait gives it. A time to event uses them all.
            enum: [first, last]
            type: string
        required: [order]
        type: object
      status: {description: The column that says who is a case., minLength: 1, type: string}
      case:
        description: The value, or values, that mean a case.
        items: {minLength: 1, type: string}
        minItems: 1
        type: array
      control:
        description: The value, or values, that mean a control.
        items: {minLength: 1, type: string}
        minItems: 1
        type: array
      covariates:
        default: []
        description: Columns to adjust every trait for. Text makes categories.
        items: {minLength: 1, type: string}
        type: array
      onset_age: {description: The column of age at onset., minLength: 1, type: string}
      pathology: {description: 'The column of a numeric measure of pathology, such as Braak stage.', minLength: 1,
        type: string}
      apoe: {description: 'The column of lab-typed APOE genotypes, such as e3/e4, or of the count of e4.
          They fill the APOE variants.', minLength: 1, type: string}
    required: [file]
    type: object
  traits:
    default: {}
    description: 'Named traits, in place of `phenotypes.status`: each a `status`, a `value`, or a `time`
      and an `event`. Their results lie under results/by_trait/NAME/.'
    maxProperties: 100
    patternProperties:
      ^[A-Za-z0-9][A-Za-z0-9_.-]*$:
        additionalProperties: false
        properties:
          status: {description: The column that says who is a case., minLength: 1, type: string}
          case:
            description: The value, or values, that mean a case.
            items: {minLength: 1, type: string}
            minItems: 1
            type: array
          control:
            description: The value, or values, that mean a control.
            items: {minLength: 1, type: string}
            minItems: 1
            type: array
          value: {description: The column of a quantitative trait., minLength: 1, type: string}
          time: {description: 'The column of the time of an event, or else of the last visit, such as
              age.', minLength: 1, type: string}
          event: {description: 'With `time`: the column whose `case` is the event, and whose `control`
              is none.', minLength: 1, type: string}
          entry: {description: 'With `time`: the column of the time from which a person was at risk.',
            minLength: 1, type: string}
          covariates:
            default: []
            description: Columns to adjust this trait for, beside `phenotypes.covariates`.
            items: {minLength: 1, type: string}
            type: array
          models:
            description: This trait's, in place of `models`.
            items: {type: string}
            type: array
          scores:
            description: This trait's, in place of `scores`.
            items: {type: string}
            type: array
          studies:
            description: This trait's, in place of `studies`.
            items: {type: string}
            type: array
          outside:
            additionalProperties: false
            properties:
              summary_statistics: {description: Another study's GWAS. Every model starts from the score
                  that it gives., minLength: 1, type: string}
            type: object
            description: This trait's outside GWAS, in place of the shared one.
        type: object
    type: object
  samples:
    additionalProperties: false
    properties:
      keep: {description: A file of the only IDs to study., minLength: 1, type: string}
      remove: {description: A file of IDs to leave out., minLength: 1, type: string}
    type: object
  import:
    additionalProperties: false
    properties:
      min_gq: {default: 0, description: Calls with a lower GQ become missing., minimum: 0, type: number}
      min_dp: {default: 0, description: Calls with a lower DP become missing., minimum: 0, type: number}
      prefer_dosages: {default: false, description: 'Read DS, HDS or GP in place of GT, where a sample
          has both.', type: boolean}
      bgen_ref:
        default: auto
        description: 'Which allele of a BGEN file is REF: `first` in UK Biobank, `last` by plink2''s default.
          `auto` takes the one that is mostly the commoner, and says so.'
        enum: [auto, first, last]
        type: string
    type: object
  qc:
    additionalProperties: false
    properties:
      pass_only: {default: true, description: Drop variants whose FILTER is neither PASS nor `.`., type: boolean}
      call_rate:
        anyOf:
        - {maximum: 1, minimum: 0, type: number}
        - {const: auto, type: string}
        default: auto
        description: The lowest call rate of a person or variant. `auto` is 0.95, but spares people who
          miss under 10 calls, and small panels that were typed selectively.
      min_maf: {default: 0, description: The lowest minor allele frequency., maximum: 1, minimum: 0, type: number}
      hwe: {default: 1.0e-06, description: Drop variants with a lower Hardy-Weinberg p., maximum: 1, minimum: 0,
        type: number}
      hwe_test:
        default: excess_heterozygotes
        description: Mixed ancestry and true risk loci lack heterozygotes, so by default only an excess
          fails.
        enum: [excess_heterozygotes, two_sided]
        type: string
      min_r2: {default: 0.3, description: 'The lowest imputation r², where the file gives one.', maximum: 1,
        minimum: 0, type: number}
      heterozygosity_check: {default: true, description: 'Drop samples with far too many heterozygotes,
          a sign of contamination.', type: boolean}
      sex_check: {default: true, description: Drop people whose heterozygosity on X contradicts their
          sex., type: boolean}
      drop_ancestry_outliers: {default: false, description: Drop the few people who lie far from the rest
          on a principal component., type: boolean}
    type: object
  clump:
    additionalProperties: false
    properties:
      enabled: {default: false, description: Keep one variant of each clump in strong LD., type: boolean}
      r2: {default: 0.75, description: The LD above which variants clump., maximum: 1, minimum: 0, type: number}
      distance: {default: 1000000, description: 'How far apart, in bases, they can be.', minimum: 1, type: integer}
      p_values: {description: 'Summary statistics of other people, which decide who leads a clump. If
          unset, frequency does.', minLength: 1, type: string}
    type: object
  pcs: {default: 10, description: Principal components to adjust for; 0 for none. At most one per 20 people
      is used., maximum: 100, minimum: 0, type: integer}
  splits:
    additionalProperties: false
    properties:
      count: {default: 4, description: How many splits to draw., maximum: 10000, minimum: 1, type: integer}
      test_fraction: {default: 0.3, description: The share of people to test., exclusiveMaximum: 1, exclusiveMinimum: 0,
        type: number}
      test_size: {description: 'The number of people to test, in place of `test_fraction`.', minimum: 1,
        type: integer}
      train_size: {description: 'The number of training people, validation included. If unset, all who
          can.', minimum: 1, type: integer}
      validation_fraction: {default: 0.15, description: The share of training people kept for tuning.,
        exclusiveMinimum: 0, maximum: 0.5, type: number}
      by:
        default: person
        description: '`cohort` holds out whole cohorts.'
        enum: [person, cohort]
        type: string
      balance: {default: false, description: Train on as many cases as controls in each cohort. Cohorts
          too small or too one-sided for that are left out. Other kinds of trait ignore it., type: boolean}
      max_kinship:
        anyOf:
        - {exclusiveMinimum: 0, le: 0.5, type: number}
        - {const: auto, type: string}
        - {type: 'null'}
        default: auto
        description: People more closely related than this stay on one side. `auto` reaches first cousins
          where the variants can tell them, and cuts a family that is too large to keep whole. `null`
          skips the search for relatives and duplicates.
      column: {description: 'A phenotype column of `train` and `test`, for one fixed split.', minLength: 1,
        type: string}
    type: object
  snp_sets:
    default:
      all: {}
    description: Named sets of variants. Every model runs on each. The first leads the report.
    minProperties: 1
    patternProperties:
      ^[A-Za-z0-9][A-Za-z0-9_.-]*$:
        additionalProperties: false
        properties:
          include:
            description: 'Use only these: `apoe` (the region), `apoe_variants`, `known_loci`, `imputed`,
              `new_samples` (what `predict.genotypes` has), `chrom:start-end`, a BED file of regions,
              or a file of variant names or IDs.'
            items: {minLength: 1, type: string}
            type: array
          exclude:
            description: Leave these out. The forms are the same.
            items: {minLength: 1, type: string}
            type: array
          ranks:
            description: Use these ranks, such as `[51, 100]`, in place of a model's `top`.
            items: {minimum: 1, type: integer}
            maxItems: 2
            minItems: 2
            type: array
        type: object
    type: object
  models:
    default: [mlp, logistic, stepwise, xgboost, prs, ensemble]
    description: The models to train and test. With `outside.scores`, it may be empty.
    items:
      type: string
      enum: [logistic, mlp, stepwise, xgboost, forest, cnn, mbmdr, gennet, prs, ensemble]
    type: array
  named_models:
    additionalProperties:
      required: [method]
      type: object
    default: {}
    description: 'More models, each with a `method` and its own settings for that, as in `wide: {method:
      logistic, top: 500}`.'
    type: object
  outside:
    additionalProperties: false
    properties:
      summary_statistics: {description: Another study's GWAS. Every model starts from the score that it
          gives., minLength: 1, type: string}
      scores:
        default: {}
        description: PGS Catalog scoring files, by name. Each becomes a model of that name.
        patternProperties:
          ^[A-Za-z][A-Za-z0-9_]*$: {minLength: 1, type: string}
        type: object
    type: object
  scores:
    default: [netsnp]
    description: Per-variant scores to compute. They nominate loci too.
    items:
      type: string
      enum: [swat, netsnp, boruta, gennet_paths, interactions]
    type: array
  association:
    additionalProperties: false
    properties:
      mixed_model: {default: true, description: 'Test everyone, beside the rest of the genome and their
          relatives. `false` is plain regression in unrelated people.', type: boolean}
      prevalence: {description: 'Of the disease in the population, for heritability and R² on the liability
          scale.', exclusiveMaximum: 1, exclusiveMinimum: 0, type: number}
    type: object
  gene_tests:
    additionalProperties: false
    properties:
      enabled: {default: true, description: 'Test each gene''s rare variants together, given consequences
          or a GTF.', type: boolean}
      max_maf:
        default: [0.01, 0.001]
        description: Each mask is tested under each of these minor allele frequencies.
        items: {exclusiveMinimum: 0, le: 0.1, type: number}
        minItems: 1
        type: array
      masks:
        additionalProperties: {$ref: '#/$defs/Mask'}
        default: {}
        description: Named masks, beside `lof`, `lof_missense` and the control, `synonymous`.
        propertyNames: {minLength: 1}
        type: object
    type: object
  discover:
    additionalProperties: false
    properties:
      splits: {default: 20, description: Scores and held-out tests use at most this many splits., minimum: 1,
        type: integer}
    type: object
  interactions:
    additionalProperties: false
    properties:
      top: {default: 40, description: 'How many loci to pair, from the best confirmed down.', minimum: 1,
        type: integer}
    type: object
  studies:
    default: []
    description: Side analyses, each with a table and a figure. They use the first SNP set.
    items:
      type: string
      enum: [qq, cohort_check, learning_curve, simulated_diseases, window_study, top_sweep]
    type: array
  cost_ratio: {default: 1, description: 'The cost of a false positive over that of a false negative, for
      the optimal operating point.', exclusiveMinimum: 0, type: number}
  annotation:
    additionalProperties: false
    properties:
      genes: {description: A GTF of the same build., minLength: 1, type: string}
      consequences:
        default: []
        description: 'For gene tests: VCFs from VEP, SnpEff or bcftools csq, or REGENIE''s annotation
          tables. If unset, those in the genotype files.'
        items: {minLength: 1, type: string}
        type: array
      known_loci: {description: 'A file of gene symbols, in place of the published Alzheimer''s loci.',
        minLength: 1, type: string}
      ontology: {description: The Gene Ontology as an OBO file., minLength: 1, type: string}
      gene_terms: {description: A GAF file of genes and their terms., minLength: 1, type: string}
      gene_sets: {description: 'A GMT file of gene sets, such as cell types.', minLength: 1, type: string}
      replication: {description: 'An outside GWAS in which to look the hits up. With `traits`, those of
          the first.', minLength: 1, type: string}
      chain:
        default: []
        description: Chain files to `build`, which lift genotypes, summary statistics and scoring files
          from another.
        items: {minLength: 1, type: string}
        type: array
      download: {default: false, description: 'Download `genes`, `ontology`, `gene_terms` and, for outside
          files, `chain`, where they are unset.', type: boolean}
      urls:
        additionalProperties: false
        properties:
          genes: {description: 'Where to download it, in place of the pinned release.', pattern: '^(https?|ftp)://',
            type: string}
          ontology: {description: 'Where to download it, in place of the pinned release.', pattern: '^(https?|ftp)://',
            type: string}
          gene_terms: {description: 'Where to download it, in place of the pinned release.', pattern: '^(https?|ftp)://',
            type: string}
          chain: {description: 'Where to download it, in place of the pinned release.', pattern: '^(https?|ftp)://',
            type: string}
        type: object
    type: object
  predict:
    additionalProperties: false
    properties:
      genotypes:
        description: The new cohort's files, in the forms of `genotypes`.
        items: {minLength: 1, type: string}
        minItems: 1
        type: array
      models: {description: 'A folder of saved models. If unset, this run''s.', minLength: 1, type: string}
      consequences:
        default: []
        description: The new cohort's, in the forms of `annotation.consequences`, for models with gene
          burdens. If unset, those in its genotype files, or else the study's.
        items: {minLength: 1, type: string}
        type: array
      build:
        description: The new cohort's build. If unset, what its files show. Another is lifted, or matched
          by rsID.
        enum: [GRCh37, GRCh38, other]
        type: string
      absent:
        default: missing
        description: What a variant counts as when the files lack it. `reference` suits a sequencing VCF
          that lists only non-reference sites.
        enum: [missing, reference]
        type: string
      min_overlap:
        anyOf:
        - {maximum: 1, minimum: 0, type: number}
        - {const: auto, type: string}
        default: auto
        description: The share of a model's variance that the variants found must carry. `auto` is 0.5,
          but 0.01 where the files have 40% of all the models' variants.
      prevalence: {default: 0.1, description: Of the disease where the new people come from., exclusiveMaximum: 1,
        exclusiveMinimum: 0, type: number}
      phenotypes:
        additionalProperties: false
        properties:
          file: {minLength: 1, type: string}
          id: {minLength: 1, type: string}
          status: {minLength: 1, type: string}
          case:
            items: {minLength: 1, type: string}
            type: array
          control:
            items: {minLength: 1, type: string}
            type: array
          cohort:
            items: {minLength: 1, type: string}
            type: array
          covariates:
            items: {minLength: 1, type: string}
            type: array
          sex: {minLength: 1, type: string}
          missing:
            items: {minLength: 1, type: string}
            type: array
          visit:
            additionalProperties: false
            properties:
              order: {description: 'For a table with a row per visit: the column of dates or numbers that
                  orders them.', minLength: 1, type: string}
              take:
                default: last
                description: Which of the visits that have a trait gives it. A time to event uses them
                  all.
                enum: [first, last]
                type: string
            required: [order]
            type: object
          onset_age: {minLength: 1, type: string}
          pathology: {minLength: 1, type: string}
          apoe: {minLength: 1, type: string}
          age: {description: 'The column of age now, for risk by age. If unset: a column named age.',
            minLength: 1, type: string}
        required: [file]
        type: object
        description: The new cohort's table, for outside validation, typed APOE and risk by age. A path,
          or these keys; unset ones are as in `phenotypes`.
    type: object
  family_risk:
    additionalProperties: false
    properties:
      pedigree: {description: A table with one row per relative., minLength: 1, type: string}
      subject: {description: 'Whose risk is wanted. If unset: the person called `subject`, or the only
          one with no child.', minLength: 1, type: string}
      validation: {description: 'A table of many families or unrelated people, in which to test the predictions.',
        minLength: 1, type: string}
      mode:
        default: default
        description: '`default` agrees with population studies; `paper` gives the published numbers.'
        enum: [default, paper]
        type: string
      e4_frequency: {default: 0.137, description: Of the allele in the population., exclusiveMaximum: 1,
        exclusiveMinimum: 0, type: number}
      other_causes: {default: 0.2, description: The chance that a relative's record is a wrong diagnosis
          or has another cause., maximum: 1, minimum: 0, type: number}
      polygenic_sd: {default: 1.5, description: Of the inherited log hazard beside APOE. It is set to
          give the published risks of relatives., exclusiveMinimum: 0, maximum: 2, type: number}
      score_ratio: {default: 1.35, description: 'The hazard ratio per SD of a pedigree''s `polygenic`
          column, beside APOE.', exclusiveMinimum: 0, minimum: 1, type: number}
      incidence: {description: 'For another disease: a table of `age`, `men` and `women`, with new cases
          a year per 100,000 from each age on. APOE and the risk factors then have no effect.', minLength: 1,
        type: string}
    type: object
  seed: {default: 1, description: Seeds every random choice., type: integer}
  device:
    default: auto
    description: Where networks and trees train. `auto` takes a GPU if the job has one.
    enum: [auto, cpu, cuda]
    type: string
  jobs:
    additionalProperties: false
    properties:
      minutes: {default: 10, description: 'Scans and fits are cut into jobs of about this long, on 2 cores.
          No result depends on it.', exclusiveMinimum: 0, type: number}
      most: {default: 200, description: The most jobs that share one scan or fit., minimum: 1, type: integer}
    type: object
  gwas:
    additionalProperties: false
    properties: {}
    type: object
  fisher:
    additionalProperties: false
    properties: {}
    type: object
  screen:
    additionalProperties: false
    properties:
      min_maf: {default: 0.01, description: The lowest minor allele frequency to use., maximum: 1, minimum: 0,
        type: number}
      variants: {default: 2000, description: Variants kept by each of the additive and genotypic tests.,
        minimum: 1, type: integer}
      pairs: {default: 1000, description: Pairs kept., minimum: 1, type: integer}
      pair_budget: {default: 1000000000, description: 'With more pairs than this, only the best variants
          are paired with all others.', minimum: 1, type: integer}
    type: object
  swat:
    additionalProperties: false
    properties:
      min_maf: {default: 0.01, description: The lowest minor allele frequency to use., maximum: 1, minimum: 0,
        type: number}
      heterozygosity: {default: true, description: Give the network each variant's heterozygosity beside
          its dosage., type: boolean}
      emphasis: {default: true, description: Scale each input by its association in the people that the
          network trains on. The paper does not., type: boolean}
      kernel: {default: 10, description: Variants per filter., minimum: 1, type: integer}
      filters: {default: 20, description: Filters of the convolution., minimum: 1, type: integer}
      dense: {default: 64, description: Units of the dense layer., minimum: 1, type: integer}
      batch: {default: 32, description: The most people in one step of Adam., minimum: 1, type: integer}
      rate: {default: 0.001, description: Adam's learning rate., exclusiveMinimum: 0, type: number}
      epochs: {default: 30, description: The most epochs., minimum: 1, type: integer}
      patience: {default: 3, description: Stop after this many epochs with no gain., minimum: 1, type: integer}
      window: {default: 40, description: Variants per fragment and per window., maximum: 1000, minimum: 2,
        type: integer}
      metric:
        default: gain
        description: What a window is measured by, in people that it did not train on. The paper has `accuracy`.
        enum: [gain, accuracy]
        type: string
      rescored_share: {default: 0.1, description: The share of fragments that are measured again in the
          other four turns of the folds., maximum: 1, minimum: 0, type: number}
      kept_share: {default: 0.015, description: The share of fragments to slide windows over., maximum: 1,
        minimum: 0, type: number}
      fewest_kept: {default: 20, description: The fewest fragments to slide windows over., minimum: 1,
        type: integer}
      grace:
        anyOf:
        - {minimum: 1, type: integer}
        - {type: 'null'}
        default: 1
        description: From this epoch on, stop a window that gains too slowly on the covariates alone.
          `null` never does.
    type: object
  logistic:
    additionalProperties: false
    properties:
      select:
        default: gwas
        description: The ranker that chooses the variants.
        type: string
        enum: [gwas, fisher, screen, swat]
      top: {default: 50, description: How many of its best variants to use., minimum: 1, type: integer}
      ridge: {default: 1, description: 'The L2 penalty, which keeps separated and duplicated variants
          finite.', exclusiveMinimum: 0, type: number}
    type: object
  mlp:
    additionalProperties: false
    properties:
      select:
        default: gwas
        description: The ranker that chooses the variants.
        type: string
        enum: [gwas, fisher, screen, swat]
      top: {default: 50, description: How many of its best variants to use., minimum: 1, type: integer}
      hidden:
        default: [50, 10]
        description: Units per hidden layer.
        items: {minimum: 1, type: integer}
        minItems: 1
        type: array
      heterozygosity: {default: true, description: Give the network each variant's heterozygosity beside
          its dosage., type: boolean}
      weight_decay: {default: 0.3, description: The L2 penalty., minimum: 0, type: number}
      sparsity:
        default: [0.15, 0.3, 0.6, 1.2]
        description: Strengths of the lasso that switches inputs off. One network is trained with each.
        items: {minimum: 0, type: number}
        minItems: 1
        type: array
      epochs: {default: 1000, description: The most training steps., minimum: 1, type: integer}
      patience: {default: 20, description: Stop after this many steps with no gain on validation people.,
        minimum: 1, type: integer}
    type: object
  stepwise:
    additionalProperties: false
    properties:
      select:
        default: screen
        description: The ranker that chooses the variants.
        type: string
        enum: [gwas, fisher, screen, swat]
      top: {default: 6000, description: How many of its best variants to use., minimum: 1, type: integer}
      terms: {default: 300, description: The most terms., minimum: 1, type: integer}
      genes: {default: 100, description: 'The most gene burdens to offer as terms, where there are consequences.',
        minimum: 0, type: integer}
      patience: {default: 20, description: Stop after this many steps with no gain on validation people.,
        minimum: 1, type: integer}
    type: object
  xgboost:
    additionalProperties: false
    properties:
      select:
        default: screen
        description: The ranker that chooses the variants.
        type: string
        enum: [gwas, fisher, screen, swat]
      top: {default: 1000, description: How many of its best variants to use., minimum: 1, type: integer}
      draws: {default: 20, description: Settings tried by random search., minimum: 1, type: integer}
      rounds: {default: 2000, description: The most trees., minimum: 1, type: integer}
      patience: {default: 50, description: Stop after this many steps with no gain on validation people.,
        minimum: 1, type: integer}
    type: object
  forest:
    additionalProperties: false
    properties:
      select:
        default: screen
        description: The ranker that chooses the variants.
        type: string
        enum: [gwas, fisher, screen, swat]
      top: {default: 1000, description: How many of its best variants to use., minimum: 1, type: integer}
      trees: {default: 200, description: The number of trees., minimum: 1, type: integer}
      depth: {default: 6, description: Their greatest depth., minimum: 1, type: integer}
      leaf_size: {default: 10, description: The fewest people in a leaf., minimum: 1, type: integer}
      variant_share: {default: 0.2, description: The share of variants tried at each node., exclusiveMinimum: 0,
        maximum: 1, type: number}
    type: object
  cnn:
    additionalProperties: false
    properties:
      select:
        default: swat
        description: The ranker that chooses the variants.
        type: string
        enum: [gwas, fisher, screen, swat]
      top: {default: 1000, description: How many of its best variants to use., minimum: 1, type: integer}
      heterozygosity: {default: true, description: Give the network each variant's heterozygosity beside
          its dosage., type: boolean}
      emphasis: {default: true, description: Scale each input by its association in the people that the
          network trains on. The paper does not., type: boolean}
      kernel: {default: 5, description: Variants per filter., minimum: 1, type: integer}
      filters: {default: 20, description: Filters of the convolution., minimum: 1, type: integer}
      dense: {default: 64, description: Units of the dense layer., minimum: 1, type: integer}
      batch: {default: 32, description: The most people in one step of Adam., minimum: 1, type: integer}
      rate: {default: 0.001, description: Adam's learning rate., exclusiveMinimum: 0, type: number}
      epochs: {default: 100, description: The most epochs., minimum: 1, type: integer}
      patience: {default: 5, description: Stop after this many epochs with no gain., minimum: 1, type: integer}
    type: object
  mbmdr:
    additionalProperties: false
    properties:
      select:
        default: screen
        description: The ranker that gives the pairs. Single variants are all scanned.
        type: string
        enum: [gwas, fisher, screen, swat]
      top: {default: 6000, description: How many of its best variants to use., minimum: 1, type: integer}
    type: object
  gennet:
    additionalProperties: false
    properties:
      min_maf: {default: 0.01, description: The lowest minor allele frequency to use., maximum: 1, minimum: 0,
        type: number}
      batch:
        default: [256, 1024]
        description: Batch sizes to try.
        items: {minimum: 1, multiple_of: 256, type: integer}
        minItems: 1
        type: array
      rate:
        default: [0.001, 0.01]
        description: Learning rates to try.
        items: {exclusiveMinimum: 0, type: number}
        minItems: 1
        type: array
      lasso:
        default: [2, 4]
        description: Strengths to try of the lasso on variants, in standard errors.
        items: {minimum: 0, type: number}
        minItems: 1
        type: array
      epochs: {default: 100, description: The most epochs., minimum: 1, type: integer}
      patience: {default: 10, description: Stop after this many epochs with no gain on validation people.,
        minimum: 1, type: integer}
    type: object
  prs:
    additionalProperties: false
    properties:
      min_maf: {default: 0.01, description: The lowest minor allele frequency to use., maximum: 1, minimum: 0,
        type: number}
      alpha: {default: -0.25, description: 'A variant''s expected heritability goes as [f(1 - f)]^(1 +
          alpha).', type: number}
    type: object
  ensemble:
    additionalProperties: false
    properties:
      shrinkage: {default: 50, description: How strongly the weights are pulled toward the best member.,
        exclusiveMinimum: 0, type: number}
    type: object
  netsnp:
    additionalProperties: false
    properties:
      select:
        default: gwas
        description: The ranker that chooses the variants.
        type: string
        enum: [gwas, fisher, screen, swat]
      top: {default: 4000, description: How many of its best variants are targets., minimum: 1, type: integer}
      inputs: {default: 50, description: 'Variants per network, the target included.', minimum: 2, type: integer}
      max_r2: {default: 0.2, description: A variant is no input if it is in more LD than this with a better
          one. The paper has 1., maximum: 1, minimum: 0, type: number}
      hidden:
        default: [50, 10]
        description: Units per hidden layer.
        items: {minimum: 1, type: integer}
        minItems: 1
        type: array
      weight_decay: {default: 10, description: The L2 penalty., minimum: 0.001, type: number}
      epochs: {default: 60, description: The most training steps., minimum: 1, type: integer}
      random_targets: {default: 100, description: 'Variants drawn at random per frequency bin, for the
          band.', minimum: 1, type: integer}
      from_scratch: {default: false, description: 'Train every target''s network anew, as the paper did.
          Far slower.', type: boolean}
    type: object
  boruta:
    additionalProperties: false
    properties:
      rounds: {default: 30, description: The most refits against shuffled copies., minimum: 1, type: integer}
    type: object
  gennet_paths:
    additionalProperties: false
    properties: {}
    type: object
  qq:
    additionalProperties: false
    properties:
      shuffles: {default: 100, description: How many times to shuffle the labels., minimum: 1, type: integer}
    type: object
  cohort_check:
    additionalProperties: false
    properties:
      splits: {default: 5, description: The most splits to use., minimum: 1, type: integer}
    type: object
  learning_curve:
    additionalProperties: false
    properties:
      splits: {default: 5, description: The most splits to use., minimum: 1, type: integer}
      shares:
        default: [0.125, 0.25, 0.5, 0.75, 1]
        description: The shares of the training people to try.
        items: {exclusiveMinimum: 0, le: 1, type: number}
        minItems: 1
        type: array
    type: object
  simulated_diseases:
    additionalProperties: false
    properties:
      diseases: {default: 33, description: How many diseases to make up., minimum: 1, type: integer}
    type: object
  window_study:
    additionalProperties: false
    properties:
      select:
        default: swat
        description: The ranker whose best variant is the centre, unless `region` is set.
        type: string
        enum: [gwas, fisher, screen, swat]
      region: {description: '`chrom:start-end`. Its middle variant is the centre.', pattern: '^[^:]+:[0-9][0-9,]*-[0-9][0-9,]*$',
        type: string}
      widths:
        default: [10, 20, 40, 60, 100, 200]
        description: Variants per window.
        items: {minimum: 1, type: integer}
        minItems: 1
        type: array
    type: object
  top_sweep:
    additionalProperties: false
    properties:
      select:
        default: swat
        description: The ranker that chooses the variants.
        type: string
        enum: [gwas, fisher, screen, swat]
      sizes:
        default: [100, 200, 300, 400, 500, 1000, 2000, 3000, 4000, 5000, 10000]
        description: How many of its best variants to try.
        items: {minimum: 1, type: integer}
        minItems: 1
        type: array
      models:
        default: [cnn, xgboost, forest]
        description: The models to compare.
        items:
          enum: [cnn, xgboost, forest, mlp, logistic, stepwise]
          type: string
        minItems: 1
        type: array
      splits: {default: 10, description: The most splits to use., minimum: 1, type: integer}
    type: object
type: object

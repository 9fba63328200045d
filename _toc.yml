format: jb-book
root: chapters/intro
parts:
  - caption: The scalers
    numbered: 1
    chapters:
      - file: chapters/01-min-max
      - file: chapters/02-z-score
      - file: chapters/03-outliers
  - caption: The normal distribution
    numbered: 1
    chapters:
      - file: chapters/04-gaussian-integral
      - file: chapters/05-mean
      - file: chapters/06-variance
      - file: chapters/07-standardizing
  - caption: What scaling does to models
    numbered: 1
    chapters:
      - file: chapters/08-covariance
      - file: chapters/09-gradient-descent
      - file: chapters/10-distances
      - file: chapters/11-pca-lda
      - file: chapters/12-linear-models
      - file: chapters/13-trees
  - caption: Practice
    numbered: 1
    chapters:
      - file: chapters/14-pipelines
      - file: chapters/15-floating-point
      - file: chapters/16-choosing
  - caption: Further
    numbered: 1
    chapters:
      - file: chapters/17-estimates
      - file: chapters/18-whitening
      - file: chapters/19-preconditioning
      - file: chapters/20-initial-weights
      - file: chapters/21-normalization-layers
  - caption: Checking
    chapters:
      - file: chapters/mistakes
      - file: chapters/check-your-own
      - file: chapters/checker
      - file: chapters/documents
      - file: chapters/reference
      - file: chapters/what-is-checked
        sections:
          - file: chapters/checked/intro
          - glob: chapters/checked/[0-9]*
  - caption: For study
    chapters:
      - file: chapters/notation
      - file: chapters/study-group
      - file: chapters/references
      - file: chapters/cite

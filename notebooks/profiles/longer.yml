# Whether the full profile's verdicts survive more training. It shares that profile's cached steps.
extends: full

notebooks: [more-training]
budgets: [2, 4]

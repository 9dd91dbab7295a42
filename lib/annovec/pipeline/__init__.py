"""Run notebooks: parameters, profiles, cached steps, stored results and the record. It knows no paper."""

from annovec.pipeline.fitting import describe, spelt_out
from annovec.pipeline.steps import Run, Step
from annovec.pipeline.study import Study

__all__ = ["Run", "Step", "Study", "describe", "spelt_out"]

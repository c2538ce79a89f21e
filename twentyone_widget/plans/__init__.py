"""The plan checker: stubs and the calls between them, read and never run."""

from twentyone_widget.plans.judging import CLASSIC_GAME, TABLE_GAME, judge_plan

"""The ridge logit, against scikit-learn, and what its folds keep apart."""

import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.special import softmax
from sklearn.linear_model import LogisticRegression

from silica.stats.logit import fit_logit, held_out_logit

CHANCE = np.random.default_rng(0)
DESIGN = CHANCE.normal(size=(150, 4))
CHOSEN = np.argmax(DESIGN[:, :3] + CHANCE.gumbel(size=(150, 3)), axis=1)
FOLDS = np.arange(150) % 5


def test_the_fit_is_that_of_scikit_learn():
    theirs = LogisticRegression(C=1 / 3, fit_intercept=False, tol=1e-8).fit(DESIGN, CHOSEN)
    weights = fit_logit(csr_array(DESIGN), CHOSEN, np.eye(3), np.full(4, 3.0))
    assert softmax(DESIGN @ weights, axis=1) == pytest.approx(
        theirs.predict_proba(DESIGN), abs=1e-3
    )


def test_a_folds_answers_change_only_the_other_folds_predictions():
    def predicted(chosen):
        candidates = [np.full(4, penalty) for penalty in (1.0, 5.0, 25.0)]
        return held_out_logit(csr_array(DESIGN), chosen, np.eye(3), candidates, FOLDS)

    same = predicted(CHOSEN) == predicted(np.where(FOLDS == 2, (CHOSEN + 1) % 3, CHOSEN))
    assert (same.all(axis=1) == (FOLDS == 2)).all()

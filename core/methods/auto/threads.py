"""What a thread's posts say of its paragraphs. The model judges text, and a short reply reads much as a button does."""

import numpy as np

from blocklens.core.base.setting import Values
from blocklens.core.methods.auto.outline import Column
from blocklens.core.methods.auto.settings import AROUND_POSTS, IN_POSTS
from blocklens.core.page.page import Page
from blocklens.core.signals.posts import Discussion


def shifts_by_posts(page: Page, found: Discussion, settings: Values) -> Column:
    """Return what is added to each paragraph's score. What a post quotes, or only links to, is left as it scores."""
    shifts = np.zeros(len(page.paragraphs))
    if not found.is_thread:
        return shifts
    numbers = np.array(page.flow.paragraphs) - 1
    in_thread = numbers[found.posts[0].frame.start : found.posts[-1].frame.stop]
    shifts[in_thread[in_thread >= 0]] = -settings[AROUND_POSTS]
    shifts[numbers[found.nodes]] = 0
    own = np.unique(numbers[np.setdiff1d(found.nodes, found.quoted)]).tolist()
    shifts[[at for at in own if 2 * page.paragraphs[at].prose > page.paragraphs[at].size]] = settings[IN_POSTS]
    return shifts

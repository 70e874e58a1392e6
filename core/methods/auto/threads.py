"""What a thread's posts say of its paragraphs. The model judges text, and a short reply reads much as a button does."""

import numpy as np

from blocklens.core.base.setting import Values
from blocklens.core.methods.auto.outline import Column, Columns, Outline, for_whole_page, running_sum
from blocklens.core.methods.auto.settings import AROUND_POSTS, IN_POSTS
from blocklens.core.page.page import Page
from blocklens.core.signals.posts import Discussion
from blocklens.core.signals.posts.forum_signs import ForumSigns


def shifts_by_posts(page: Page, found: Discussion, settings: Values) -> Column:
    """Return what is added to each paragraph's score. What a post only links to is left as it scores."""
    shifts = np.zeros(len(page.paragraph_starts))
    if not found.is_thread:
        return shifts
    numbers, signs = np.array(page.flow.paragraphs) - 1, page.once(ForumSigns)
    around = numbers[found.posts[0].frame.start : found.posts[-1].frame.stop]
    if signs.sign_of_forum:
        # An opening post that was not recognised would stand between the headline and the others.
        around = np.concatenate([numbers[: signs.headline], numbers[found.posts[0].frame.start :]])
    shifts[around[around >= 0]] = -settings[AROUND_POSTS]
    is_prose = np.add.reduceat(2 * page.prose - page.sizes, page.paragraph_starts) > 0
    in_posts = numbers[found.nodes]
    shifts[in_posts] = np.where(is_prose[in_posts], settings[IN_POSTS], 0)
    return shifts


def columns(page: Page, found: Discussion, outline: Outline) -> Columns:
    """These tell the model where the messages are, whether they make a thread or are comments."""
    signs, firsts = page.once(ForumSigns), outline.firsts
    in_message = page.snapshot.mask(found.nodes)[firsts]
    starts = np.array([post.frame.start for post in found.posts], dtype=np.intp)
    numbers = np.where(firsts < (found.posts[-1].frame.stop if found.posts else 0), starts.searchsorted(firsts), -1)
    in_area = np.zeros(len(firsts), dtype=bool)
    for area in signs.comment_areas:
        in_area[firsts.searchsorted(area.start) : firsts.searchsorted(area.stop)] = True
    sign = 1 if found.is_thread else -1
    page_wide = {
        "page_posts": sign * len(found.posts),
        "page_posts_share": outline.sizes[in_message].sum() / outline.sizes.sum(),
        "page_venue": bool(signs.sign_of_forum),
    }
    return {
        "post_message": sign * in_message,
        "post_between": sign * ((numbers > 0) & ~in_message),
        "post_quoted": page.snapshot.mask(found.quoted)[firsts],
        "post_number": numbers,
        "post_area": in_area,
        "post_passed": running_sum(in_area | in_message)[:-1] > 0,
    } | for_whole_page(page_wide, len(firsts))

"""VIPS, the vision-based page segmentation of Cai, Yu, Wen and Ma (2003).

1. `atoms` walks the visible elements and decides which to keep whole and which to go into.
2. `cuts` finds the separators between them, and `weights` weighs each by what a reader sees there.
3. `tree` builds the structure: what the heaviest separators keep apart are a block's children.

Step 1 and the places of the separators depend on the page alone, so no setting reruns them.
"""

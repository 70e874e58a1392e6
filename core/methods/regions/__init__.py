"""`regions`: title, body and keywords from visual position. It divides only the blocks that can hold them.

1. First split, and 2. the title: `title`.
3. The body's candidate, 4. its seed and 5. growth: `body`.
6. Keywords: `keywords`.

Those modules hold the patent's steps. Each has our additions in a module beside it, and `stages` joins them up.
"""

from blocklens.core.methods.method import Method
from blocklens.core.methods.regions.stages import BODY, around_body

METHOD = Method(
    "Patent: starts at the longest text in a large central block, and adds similar neighbours.", around_body(BODY)
)

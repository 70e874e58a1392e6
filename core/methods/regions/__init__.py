"""`regions`: title, body and keywords from visual position. It divides only the blocks that can hold them.

1. First split, and 2. the title: `title`.
3. The body's candidate, 4. its seed and 5. growth: `body`.
6. Keywords: `keywords`.
"""

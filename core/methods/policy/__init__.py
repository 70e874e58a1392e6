"""The policy: all that alters a body after its method has chosen it. The window calls it the clean-up.

1. `outside_body` and `with_body` find marks on the page, such as "caption" or "footnote". No method bears on them.
2. `table` says what each mark does under each method, and which setting switches that off.
3. `stage` goes down the table once, and tells of each change in a step.
"""

"""`auto`: a learned model scores each paragraph, and what the page shows is combined with what it declares.

1. `features` describes each paragraph: its text, look, place, markup and blocks, and the other methods' verdicts.
2. `lexicon` adds what its words, and the names of the elements around it, have meant on other sites.
3. A first pass of `model` scores it. `surroundings` sums those scores up around it, for a second pass.
4. `body` applies the thresholds, which never rerun the model. `reasons` puts a score into words.
5. `title` ranks the shown and declared headlines. `keywords` takes the list that the others bear out best.
"""

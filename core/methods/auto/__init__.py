"""`auto`: a learned model scores each paragraph, and what the page shows is combined with what it declares.

1. `features` describes each paragraph: its text, place and markup. It reads nothing that only a browser knows.
2. `lexicon` adds what its words, and the names of the elements around it, have meant on other sites.
3. The `model` scores it with a `predictor`, which is a forest and a `network`.
4. `body` applies the thresholds, which never rerun the model. `reasons` explains a score; `confidence` rates a body.
5. `title` ranks the shown and declared headlines. `keywords` takes the list that the others bear out best.

`stages` joins them up. `retired` and `second_pass` serve only the models that users stored with earlier releases.
"""

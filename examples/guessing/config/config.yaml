study: guessing

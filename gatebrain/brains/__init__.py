"""A trained thing: its weights, how its inputs are fed in, its history, score and answers."""

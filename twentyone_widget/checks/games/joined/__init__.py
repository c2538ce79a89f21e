"""The table game as homework: the program makes its own cards, and we join it in the fourth seat.

talk      learning its questions, and playing it on a seeded `random`
log       what it prints, as rounds of lines
reader    from those lines to each round's moves and ending
moves     where a round's moves depart from the rules
endings   whom it names as the winner
wording   its lines against the sample's
referee   the verdicts
jobs      which function does each job
"""

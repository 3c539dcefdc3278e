"""What a summary matched and missed.

`evidence` reads the texts and checks them against scores, `explanation` asks the engine for the
hits, and `marks` and `terminal` show them. `one` holds the public `explain`.
"""

"""What each line is doing, from its form alone. Nothing here asks whether a line is true.

cues           the few English words that are used as hints
chains         lines joined into chains of equals signs
declarations   `let A: m x n`
cases          `for j = 0` and `for j ≥ 1` after a formula
distributions  θ̂ ∼ 𝒩(μ, C) as a mean and a variance
numbers        worked examples
looks          what one chain looks like: a cost, a model, a fact about the noise
systems        least squares in other letters, such as Ax = b
letters        which letters are the parameters, the targets and the data
passages       where one problem ends and the next begins
asides         the general rules that a problem quotes
problems       a page as problems, each with the definitions that it borrows
roles          the role of each equals sign
"""

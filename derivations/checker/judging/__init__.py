"""Whether each line is true, now that it is known what it means.

outcomes      what can be found of a step, in codes and formulas and never in words
premises      what a line may rest on: the problem's own conditions, or an earlier slip
claims        one claim: does it hold on those premises?
costs         where a cost is least, and which way is downhill
comparisons   proportional, rounded, or equal up to a constant or to first order
links         one sign of a chain, and what is known by then
steps         the walk through a problem, which gives each sign its outcome
rereading     a second reading of the parts that were not understood
results       formulas that look like definitions, but that nothing uses
stating       lines that state something: definitions, premises and conditions
posing        what any other line claims
failures      the evidence about a line that fails
slips         what kind of slip a false line has
mending       the one small edit that would make it true
policy        from an outcome to a verdict. Nothing else accuses
forms         when two formulas are the same but for their spelling
targets       a statement to be shown, matched with a student's letters
work          the student's own lines
findings      what the work has of the statement: the answer, and an argument
minimisers    finding those two where the statement asks for the least cost
identities    finding them for any other statement
goals         what the work lacks, and whether that is sure
"""

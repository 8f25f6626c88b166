package subgoal

// NewListing is New with jump lists on one row in 1<<rowShift.
var NewListing = build

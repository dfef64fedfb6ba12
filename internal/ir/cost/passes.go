package cost

// What the passes of a long row may compute again, rather than keep in a temporary as long as the row.
const (
	// MostRecomputing is how many times its own steps a formula may take, so as to keep no temporary.
	MostRecomputing = 4
	// TimesBeforeKept is how often a step of a costlier formula is computed, before its value is kept.
	TimesBeforeKept = 2
)

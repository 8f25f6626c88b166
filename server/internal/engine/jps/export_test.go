package jps

// LimitGraphs sets the size at which the graphs of a table's family are full.
func (t *Table) LimitGraphs(bytes int64) { t.mostGraphBytes = bytes }

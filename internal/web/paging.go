package web

// listRows is the length of one page of any list.
const listRows = 30

// firstPage cuts a list that was asked for with one row more than a page, and names the row that the next page follows.
func firstPage[T any](rows []T, id func(T) string) (page []T, after string) {
	if len(rows) <= listRows {
		return rows, ""
	}
	return rows[:listRows], id(rows[listRows-1])
}

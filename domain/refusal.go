package domain

import "fmt"

// RefusalError is a no to something the user asked of steering, with the reason in plain words.
type RefusalError struct{ Why string }

func (e *RefusalError) Error() string { return e.Why }

// Refuse returns a *RefusalError.
func Refuse(format string, args ...any) error {
	return &RefusalError{Why: fmt.Sprintf(format, args...)}
}

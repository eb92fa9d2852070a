package domain

import "fmt"

// Code says why a proposal was rejected. The set is closed, so codes can label metrics.
type Code string

// The reasons for rejecting a proposal.
const (
	NoEvidence             Code = "no_evidence"
	BadEvidenceIDs         Code = "bad_evidence_ids"
	UnresolvableEvidence   Code = "unresolvable_evidence"
	EvidenceRoleNotAllowed Code = "evidence_role_not_allowed"
	UnknownBucket          Code = "unknown_bucket"
	UnknownField           Code = "unknown_field"
	MissingField           Code = "missing_field"
	BadFieldValue          Code = "bad_field_value"
	MissingTitle           Code = "missing_title"
	UnknownIntent          Code = "unknown_intent"
	SupersedeUnknownCard   Code = "supersede_unknown_card"
	SupersedeInactiveCard  Code = "supersede_inactive_card"
	SupersedeOtherBucket   Code = "supersede_other_bucket"
	ReinforceUnknownCard   Code = "reinforce_unknown_card"
	ReinforceInactiveCard  Code = "reinforce_inactive_card"
)

// Codes lists every reason for rejecting a proposal.
func Codes() []Code {
	return []Code{
		NoEvidence, BadEvidenceIDs, UnresolvableEvidence, EvidenceRoleNotAllowed, UnknownBucket, UnknownField,
		MissingField, BadFieldValue, MissingTitle, UnknownIntent, SupersedeUnknownCard, SupersedeInactiveCard,
		SupersedeOtherBucket, ReinforceUnknownCard, ReinforceInactiveCard,
	}
}

// RejectionError is a settled no to a card, with advice for whoever proposed it.
type RejectionError struct {
	Code   Code
	Advice string
}

func (e *RejectionError) Error() string { return fmt.Sprintf("%s (%s)", e.Advice, e.Code) }

// Reject returns a *RejectionError.
func Reject(code Code, format string, args ...any) error {
	return &RejectionError{Code: code, Advice: fmt.Sprintf(format, args...)}
}

package observer

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/repo"
)

const proposePrefix = "propose_"

// proposalArguments are those that every bucket takes. Any other is read as one of the bucket's fields.
type proposalArguments struct {
	Title         string          `json:"title"`
	Body          string          `json:"body"`
	Cues          list            `json:"cues"`
	EvidenceIDs   json.RawMessage `json:"evidence_ids"`
	Supersedes    string          `json:"supersedes"`
	SuggestGlobal bool            `json:"suggest_global"`
	IntentID      string          `json:"intent_id"`
}

func parseProposal(arguments string) (proposalArguments, domain.Fields, error) {
	var args proposalArguments
	var all map[string]json.RawMessage
	if err := decode(arguments, &args); err != nil {
		return args, domain.Fields{}, domain.Reject(domain.BadFieldValue, "%v", err)
	}
	_ = decode(arguments, &all) // it has just been read as an object
	values, mistyped := map[string]string{}, ""
	for name, raw := range all {
		var value string
		switch strings.ToLower(name) {
		case "title", "body", "cues", "evidence_ids", "supersedes", "suggest_global", "intent_id":
			continue
		}
		if json.Unmarshal(raw, &value) != nil {
			value, mistyped = string(raw), name
		}
		values[name] = value
	}
	fields, err := domain.ParseFields(values)
	if err == nil && mistyped != "" {
		err = domain.Reject(domain.BadFieldValue, "%s must be a string", mistyped)
	}
	for _, optional := range []*string{&args.Body, &args.Supersedes, &args.IntentID} {
		if *optional = strings.TrimSpace(*optional); domain.Blank(*optional) {
			*optional = ""
		}
	}
	return args, fields, err
}

func (t *turn) propose(ctx context.Context, bucket domain.Bucket, arguments string) (string, error) {
	record := t.newProposal()
	if _, known := bucket.Rule(); !known {
		return t.refuse(ctx, record, domain.Reject(domain.UnknownBucket, "the buckets are %v", domain.Buckets()))
	}
	record.Bucket = bucket
	args, fields, err := parseProposal(arguments)
	if err != nil {
		return t.refuse(ctx, record, err)
	}
	submission, err := t.ground(bucket, args, fields)
	if err != nil {
		return t.refuse(ctx, record, err)
	}
	if whispered, ok := t.echoed(submission.Card); ok {
		return t.repeat(ctx, record, whispered, nil, onlyAnEcho)
	}
	if earlier, ok := t.alreadyWritten(submission.Card); ok {
		t.owed = true
		return t.repeat(ctx, record, earlier, submission.Answers, "these events gave that card already; propose again only a different fact")
	}
	filing, err := t.file(ctx, record, submission)
	if err == nil && args.SuggestGlobal && filing.Card.Bucket.Personal() && !filing.Card.Global {
		// A suggestion that is lost costs the user one command, so it holds no batch.
		if t.Ledger.Suggest(ctx, domain.NewReview(t.scope(), domain.MakeGlobal, []string{filing.Card.ID}, "")) != nil {
			t.attempt.BadCalls++
		}
	}
	return t.settle(ctx, record, filing, err)
}

// ground builds the card that a proposal describes. Its error is a *domain.RejectionError.
func (t *turn) ground(bucket domain.Bucket, args proposalArguments, fields domain.Fields) (repo.Submission, error) {
	events, err := t.cited(args.EvidenceIDs)
	if err != nil {
		return repo.Submission{}, err
	}
	c := t.batch.conversation
	card := domain.Card{
		Bucket: bucket, Title: t.clean(args.Title, domain.MaxTitleChars), Body: t.clean(args.Body, maxFieldChars),
		Fields:   fields.Map(func(value string) string { return t.clean(value, maxFieldChars) }),
		PersonID: c.PersonID, ProjectID: c.ProjectID, Branch: events[len(events)-1].Branch,
		Origin: domain.ByObserver, Supersedes: args.Supersedes,
	}
	for _, cue := range args.Cues[:min(len(args.Cues), maxCues)] {
		if cue = domain.OneLine(t.clean(cue, maxCueChars)); !domain.Blank(cue) {
			card.Cues = append(card.Cues, cue)
		}
	}
	card.Quotes = quote(events, subject(card))
	named, err := t.citeIntent(&card, args.IntentID)
	if err != nil {
		return repo.Submission{}, err
	}
	// The id leaves out where the batch ends, so that a wider retry arrives at the same one.
	key := []string{c.ID, card.Topic(), card.Supersedes}
	for _, q := range card.Quotes {
		key = append(key, q.EventID)
	}
	slices.Sort(key[3:])
	card.ID = domain.NewID("c", key...)
	return repo.Submission{Card: card, Answers: append(named, t.intentsQuoted(card)...)}, card.Validate()
}

func (t *turn) scope() domain.Scope { return t.batch.conversation.Scope() }

func (t *turn) newProposal() domain.Proposal {
	t.proposals++
	return domain.Proposal{ID: domain.NewID("p", t.attempt.ID, strconv.Itoa(t.proposals)), BatchID: t.batch.ID, PersonID: t.attempt.PersonID}
}

func (t *turn) file(ctx context.Context, record domain.Proposal, submission repo.Submission) (domain.Filing, error) {
	filing, err := t.Ledger.FileProposal(ctx, t.batch.Batch, record, submission)
	if err == nil {
		t.close(submission.Answers...)
		t.matched[filing.Card.ID] = true
	}
	return filing, err
}

// repeat records a proposal that adds nothing to card.
func (t *turn) repeat(ctx context.Context, record domain.Proposal, card domain.Card, answers []string, why string) (string, error) {
	record.Outcome, record.CardID = domain.Duplicate, card.ID
	if err := t.Ledger.RecordProposal(ctx, record, answers...); err != nil {
		return "", err
	}
	t.close(answers...)
	return fmt.Sprintf("%s: %s\n%s", domain.Duplicate, why, t.show(card)), nil
}

// settle tells the model what became of a proposal. One that was filed is on record already.
func (t *turn) settle(ctx context.Context, record domain.Proposal, filing domain.Filing, err error) (string, error) {
	if err != nil {
		return t.refuse(ctx, record, err)
	}
	t.seen[filing.Card.ID] = true
	return fmt.Sprintf("%s: %s", filing.Outcome, filing.Card.ID), nil
}

// refuse records why a proposal was not filed, and returns that error.
func (t *turn) refuse(ctx context.Context, record domain.Proposal, err error) (string, error) {
	switch rejection, rejected := errors.AsType[*domain.RejectionError](err); {
	case errors.Is(err, domain.ErrCursorMoved):
		return "", err
	case rejected:
		record.Outcome, record.Code = domain.Rejected, rejection.Code
	default:
		record.Outcome = domain.Retryable
	}
	if failure := t.Ledger.RecordProposal(ctx, record); failure != nil {
		return "", failure
	}
	return "", err
}

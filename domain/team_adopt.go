package domain

import "time"

// Adopt does to a directive what its user did to their laptop's copy, as far as the rules here allow.
func (p *Playbook) Adopt(copied Directive, now time.Time) {
	d, err := p.Find(copied.ID)
	if err != nil {
		return
	}
	// A refusal leaves the directive as it is, and the laptop's next copy shows that.
	if copied.State == DirectiveRemoved {
		_ = p.Remove(d.ID, now)
		return
	}
	if copied.Typed {
		_ = p.Edit(d.ID, copied.Text, now)
	}
	_ = p.Move(d.ID, copied.WorkspaceID)
	if copied.Receipt.ApprovedAt.After(d.Receipt.ApprovedAt) && copied.Text == d.Text {
		p.freeUnapprovedSlot(d.WorkspaceID)
		d.Unvouched, d.Receipt.ApprovedAt = "", copied.Receipt.ApprovedAt
	}
	if copied.NotSeenSince.IsZero() {
		p.Regain(d.WorkspaceID)
	} else if d.WorkspaceID != "" {
		p.Lose(d.WorkspaceID, copied.NotSeenSince)
	}
	if copied.Off {
		_ = p.SwitchOff(d.ID)
	} else if d.Off || copied.State == DirectiveActive {
		_ = p.SwitchOn(d.ID)
	}
	if d.State == DirectiveActive && (copied.Proof.Stopped && d.Proof.Verdict == "" || copied.Proof.StartedAt.After(d.Proof.StartedAt)) {
		d.Proof = copied.Proof
	}
}

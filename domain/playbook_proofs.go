package domain

import "time"

// BeginProofs starts the proof of each distilled directive that has passed its trial.
func (p *Playbook) BeginProofs(now time.Time) {
	for _, d := range p.Directives {
		if p.Rules.Proof.Enabled && d.State == DirectiveActive && !d.Typed && d.Proof.ID == "" && !d.Proof.Stopped {
			d.Proof = NewProof(d.ID, p.Rules.Proof, now)
		}
	}
}

// StartProof puts an active directive or a lane to the proof, afresh unless one is running.
func (p *Playbook) StartProof(subject string, now time.Time) error {
	if !p.Rules.Proof.Enabled {
		return Refuse("holding out is switched off; set proof.enabled = true in config.toml")
	}
	if d, err := p.Find(subject); err == nil && d.Shown() != DirectiveActive {
		return Refuse("%s is %s, and only an active directive can be proved", subject, d.Shown())
	}
	return p.changeProof(subject, func(proof *Proof) error {
		if !proof.Running() {
			*proof = NewProof(subject, p.Rules.Proof, now)
		}
		return nil
	})
}

// StopProof ends a proof with no verdict. New conversations are no longer held out.
func (p *Playbook) StopProof(subject string, now time.Time) error {
	return p.changeProof(subject, func(proof *Proof) error {
		if !proof.Running() {
			return Refuse("no proof of %s is running", subject)
		}
		proof.Stopped, proof.EndedAt = true, now
		return nil
	})
}

func (p *Playbook) changeProof(subject string, change func(*Proof) error) error {
	if lane := Lane(subject); lane.Provable() {
		proof := p.Lanes[lane]
		if err := change(&proof); err != nil {
			return err
		}
		if p.Lanes == nil {
			p.Lanes = map[Lane]Proof{}
		}
		p.Lanes[lane] = proof
		return nil
	}
	d, err := p.Find(subject)
	if err != nil {
		return err
	}
	return change(&d.Proof)
}

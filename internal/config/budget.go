package config

// Budget caps one person's background model use for each local calendar day.
type Budget struct {
	DailyTokens int `toml:"daily_tokens"`
}

func defaultBudget() Budget {
	return Budget{DailyTokens: 1_000_000}
}

func (b Budget) validate() error {
	return atLeast("budget.daily_tokens", b.DailyTokens, 0)
}

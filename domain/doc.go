// Package domain holds Tacit's rules. Everything here takes values and a time and
// returns values: no queue, database, network, file or clock.
package domain

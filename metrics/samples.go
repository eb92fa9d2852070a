package metrics

import (
	"github.com/prometheus/client_golang/prometheus"

	"github.com/tacit-memory/tacit/domain"
)

// samples is one scrape under way.
type samples chan<- prometheus.Metric

// family sends one sample of a metric, with the values of its labels.
type family func(value float64, labels ...string)

func (s samples) gauge(name, help string, labels ...string) family {
	return s.family(prometheus.GaugeValue, name, help, labels)
}

func (s samples) counter(name, help string, labels ...string) family {
	return s.family(prometheus.CounterValue, name, help, labels)
}

func (s samples) family(kind prometheus.ValueType, name, help string, labels []string) family {
	desc := prometheus.NewDesc("tacit_"+name, help, labels, nil)
	return func(value float64, labels ...string) {
		s <- prometheus.MustNewConstMetric(desc, kind, value, labels...)
	}
}

// each sends a sample for every label of a closed set, and for no other. The zeros
// matter too: Prometheus sees no rise in a series that begins above zero.
func each[Label ~string](send family, set []Label, counts domain.Counts[Label], before ...string) {
	for _, label := range set {
		send(float64(counts[label]), append(before, string(label))...)
	}
}

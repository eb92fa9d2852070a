package team

import (
	"reflect"
	"time"
)

// ClampTimes brings every time in a decoded message within the years that a ledger can store and read back.
// JSON can write years beyond them, and one such row would fail every later query that meets it.
func ClampTimes(message any) { clampTimes(reflect.ValueOf(message)) }

func clampTimes(v reflect.Value) {
	switch v.Kind() {
	case reflect.Pointer:
		clampTimes(v.Elem())
	case reflect.Slice:
		for i := range v.Len() {
			clampTimes(v.Index(i))
		}
	case reflect.Struct:
		t, isTime := reflect.TypeAssert[*time.Time](v.Addr())
		if !isTime {
			for _, field := range v.Fields() {
				clampTimes(field)
			}
		} else if last := time.Date(9999, 1, 1, 0, 0, 0, 0, time.UTC); t.After(last) {
			*t = last
		} else if t.Before(time.Time{}) {
			*t = time.Time{}
		}
	}
}

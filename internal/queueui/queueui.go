// Package queueui is asynqmon on Tacit's broker. It is large, so only the tacit command links it.
package queueui

import (
	"bytes"
	"maps"
	"net/http"
	"net/http/httptest"
	"regexp"

	"github.com/hibiken/asynqmon"
	"github.com/redis/go-redis/v9"
)

// policy lets asynqmon's inline start-up script and styles run, and nothing come from outside.
const policy = "default-src 'self' 'unsafe-inline' data:; base-uri 'none'; frame-ancestors 'none'"

// Handler serves asynqmon, read-only, at rootPath and below. It has no guard of its own.
func Handler(rootPath string, client *redis.Client) http.Handler {
	monitor := asynqmon.New(asynqmon.Options{RootPath: rootPath, RedisConnOpt: shared{client}, ReadOnly: true})
	outsideLinks := regexp.MustCompile(`<link [^>]*href="https://[^>]*>`)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", policy)
		w.Header().Set("Referrer-Policy", "no-referrer") // the path holds the token
		// The page names web fonts. The policy would block them, but a browser should not even be asked.
		answer := httptest.NewRecorder()
		monitor.ServeHTTP(answer, r)
		body := answer.Body.Bytes()
		if bytes.HasPrefix(body, []byte("<!doctype html>")) {
			body = outsideLinks.ReplaceAll(body, nil)
		}
		maps.Copy(w.Header(), answer.Header())
		w.WriteHeader(answer.Code)
		_, _ = w.Write(body) // the browser has gone
	})
}

// shared gives asynq the broker's own client, which may have no address.
type shared struct{ client *redis.Client }

func (s shared) MakeRedisClient() any { return s.client }

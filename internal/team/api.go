// Package team is a laptop's side of a team, and the API that it speaks with the team's server.
package team

import (
	"net"
	"time"

	"github.com/tacit-memory/tacit/domain"
)

// The routes of the API. Each takes a member's token and JSON, and those with a project only its members, RouteJoin aside.
const (
	RouteHello   = "GET /v1/me"
	RouteCheckIn = "POST /v1/me/check-in"
	RouteNews    = "POST /v1/me/news"
	RouteAnalyse = "POST /v1/me/analyses"
	RouteJoin    = "PUT /v1/projects/{project}"
	RouteLeave   = "DELETE /v1/projects/{project}"
	RouteUpload  = "POST /v1/projects/{project}/uploads"
	RouteFeed    = "POST /v1/projects/{project}/feed"
	RouteImprove = "POST /v1/projects/{project}/rewrites"
)

const (
	// MaxRequestBytes is the limit on a request.
	MaxRequestBytes = 16 << 20
	// MaxRequestItems is the limit on the items of all its lists and maps together. A full parcel of a laptop's has fewer.
	MaxRequestItems = 100_000
	// NewsPatience is how long the server holds RouteNews open, which is less than proxies allow.
	NewsPatience = 25 * time.Second
)

// Hello answers RouteHello.
type Hello struct {
	Name string `json:"name"`
	// Backlog is the member's unsettled work in the pool, and Slots how many tasks its workers take at once.
	Backlog []domain.Backlog `json:"backlog"`
	Slots   int              `json:"worker_slots"`
}

// Joining asks RouteJoin for the project that every member knows by Key: its remote, or a name that they agree on.
type Joining struct {
	Key string `json:"key"`
}

// FeedRequest asks RouteFeed for the changes after a number.
type FeedRequest struct {
	After int64 `json:"after"`
}

// Following asks RouteNews to answer once a project has a change beyond Seen, or at once unless Wait is set.
type Following struct {
	Seen domain.Heads `json:"seen"`
	Wait bool         `json:"wait"`
}

// News answers RouteNews.
type News struct {
	Any bool `json:"any"`
}

// Analysing asks RouteAnalyse for a manual analysis or a bootstrap or, once it has Begun, how far that is.
type Analysing struct {
	Trigger domain.Trigger `json:"trigger"`
	// Turns gives the project of each.
	Turns map[string]string `json:"turns"`
	Begun bool              `json:"begun,omitempty"`
	// NowOrNever says that the laptop does itself what the pool cannot do now.
	NowOrNever bool `json:"now_or_never,omitempty"`
}

// Analysed answers RouteAnalyse. A turn that the pool does not have has no analysis.
type Analysed struct {
	domain.Progress
	Analyses []domain.Analysis `json:"analyses,omitempty"`
}

// Improving asks RouteImprove to rewrite a draft or, under the same ID, how far that is.
type Improving struct {
	ID    string `json:"id"`
	Draft string `json:"draft"`
}

// Improved answers RouteImprove.
type Improved struct {
	domain.Progress
	Rewrite domain.Rewrite `json:"rewrite,omitzero"`
}

// NoWorker is the reason of work that nothing in the pool is there to take.
const NoWorker domain.Reason = "no_worker"

// Problem is the answer to a request that failed.
type Problem struct {
	Code    string `json:"code,omitempty"`
	Message string `json:"error"`
}

// Refusals returns the errors that a Problem's code can stand for. A laptop acts on the code
// rather than the status, so that a proxy's own 401 or 403 never makes it drop its copy.
func Refusals() map[string]error {
	return map[string]error{"unknown_token": domain.ErrUnknownToken, "removed": domain.ErrRemoved, "not_in_project": domain.ErrNotInProject}
}

// Loopback reports whether host is this machine, the only place where the API goes without TLS.
func Loopback(host string) bool { return host == "localhost" || net.ParseIP(host).IsLoopback() }

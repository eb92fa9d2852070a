package team

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/config"
)

const (
	answerPatience  = NewsPatience + 20*time.Second
	connectPatience = 10 * time.Second
	maxAnswerBytes  = 4 * MaxRequestBytes
	// slowDowns is how often one call sits out the server's rate limit.
	slowDowns = 5
)

// ErrNoTeam means that the laptop has joined no team.
var ErrNoTeam = errors.New("this machine is in no team; `tacit team join URL` joins one")

// Client calls a team's server as one member.
type Client struct {
	team config.Team
	http func() (*http.Client, error)
}

// NewClient returns a client that checks its settings, and loads certificates, at its first call.
func NewClient(team config.Team) *Client {
	return &Client{team: team, http: sync.OnceValues(func() (*http.Client, error) { return newHTTP(team) })}
}

// CheckURL refuses an address that a member's words must not, or cannot, be sent to.
func CheckURL(address string) error {
	server, err := url.Parse(address)
	switch {
	case err != nil || server.Host == "" || server.User != nil || server.Scheme != "https" && server.Scheme != "http":
		return errors.New("write the team server's address as https://host:port")
	case server.Scheme == "http" && !Loopback(server.Hostname()):
		return fmt.Errorf("%s is not this machine, so it must be reached over TLS: use https://", server.Hostname())
	}
	return nil
}

func newHTTP(team config.Team) (*http.Client, error) {
	if team.URL == "" || team.Token == "" {
		return nil, ErrNoTeam
	}
	if err := CheckURL(team.URL); err != nil {
		return nil, err
	}
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.DialContext = (&net.Dialer{Timeout: connectPatience}).DialContext
	transport.ResponseHeaderTimeout = answerPatience
	if team.CAFile != "" {
		roots, _ := x509.SystemCertPool()
		roots = cmp.Or(roots, x509.NewCertPool())
		if pem, err := os.ReadFile(team.CAFile); err != nil || !roots.AppendCertsFromPEM(pem) {
			return nil, errors.Join(fmt.Errorf("%s gives no PEM certificate", team.CAFile), err)
		}
		transport.TLSClientConfig = &tls.Config{RootCAs: roots}
	}
	// A redirect could lead a member's words to another host, or out of TLS.
	return &http.Client{Transport: transport, Timeout: 5 * time.Minute, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}, nil
}

// Hello says who the token stands for, and what the pool is doing for them.
func (c *Client) Hello(ctx context.Context) (Hello, error) {
	return call[Hello](ctx, c, RouteHello, "", nil)
}

// Join gives the project called key to the team, or joins it there.
func (c *Client) Join(ctx context.Context, key string) error {
	_, err := call[struct{}](ctx, c, RouteJoin, domain.TeamProjectID(key), Joining{Key: key})
	return err
}

// Leave takes the member out of a project.
func (c *Client) Leave(ctx context.Context, projectID string) error {
	_, err := call[struct{}](ctx, c, RouteLeave, projectID, nil)
	return err
}

// Upload sends a project's changes.
func (c *Client) Upload(ctx context.Context, projectID string, up domain.Upload) (domain.UploadReceipt, error) {
	return call[domain.UploadReceipt](ctx, c, RouteUpload, projectID, up)
}

// Feed fetches a page of a project's changes.
func (c *Client) Feed(ctx context.Context, projectID string, after int64) (domain.Feed, error) {
	feed, err := call[domain.Feed](ctx, c, RouteFeed, projectID, FeedRequest{After: after})
	if err == nil {
		err = feed.Validate(after)
	}
	return feed, err
}

// CheckIn exchanges what concerns the member alone.
func (c *Client) CheckIn(ctx context.Context, in domain.CheckIn) (domain.Inbox, error) {
	inbox, err := call[domain.Inbox](ctx, c, RouteCheckIn, "", in)
	inbox.Directives = slices.DeleteFunc(inbox.Directives, func(d *domain.Directive) bool { return d == nil })
	return inbox, err
}

// News reports whether there is anything to fetch.
func (c *Client) News(ctx context.Context, following Following) (bool, error) {
	news, err := call[News](ctx, c, RouteNews, "", following)
	return news.Any, err
}

func call[Answer any](ctx context.Context, c *Client, route, projectID string, request any) (answer Answer, err error) {
	response, err := c.send(ctx, route, projectID, request)
	if err != nil {
		return answer, err
	}
	defer response.Body.Close()
	body := json.NewDecoder(io.LimitReader(response.Body, maxAnswerBytes))
	if response.StatusCode == http.StatusOK {
		if err := body.Decode(&answer); err != nil {
			return answer, fmt.Errorf("%s does not answer as a team server does: %w", c.team.URL, err)
		}
		ClampTimes(&answer)
		return answer, nil
	}
	var problem Problem
	_ = body.Decode(&problem) // a proxy's answer has only its status
	if refusal, ok := Refusals()[problem.Code]; ok {
		return answer, refusal
	}
	return answer, fmt.Errorf("the team server answered %s", strings.TrimSpace(response.Status+" "+domain.Clip(problem.Message, 200)))
}

func (c *Client) send(ctx context.Context, route, projectID string, request any) (*http.Response, error) {
	client, err := c.http()
	if err != nil {
		return nil, err
	}
	var body []byte
	if request != nil {
		if body, err = json.Marshal(request); err != nil {
			return nil, err
		}
	}
	method, path, _ := strings.Cut(strings.Replace(route, "{project}", url.PathEscape(projectID), 1), " ")
	for try := 0; ; try++ {
		req, err := http.NewRequestWithContext(ctx, method, strings.TrimRight(c.team.URL, "/")+path, bytes.NewReader(body))
		if err != nil {
			return nil, err
		}
		req.Header.Set("Authorization", "Bearer "+c.team.Token)
		req.Header.Set("Content-Type", "application/json")
		req.Header["Idempotency-Key"] = nil // sends nothing, and lets net/http try again on a connection that had gone stale
		response, err := client.Do(req)
		if err != nil {
			return nil, fmt.Errorf("the team server cannot be reached: %w", err)
		}
		if response.StatusCode != http.StatusTooManyRequests || try == slowDowns {
			return response, nil
		}
		response.Body.Close()
		time.Sleep(time.Second)
	}
}

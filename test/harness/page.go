package harness

import (
	"io"
	"net/http"
	"net/url"
	"strings"

	"github.com/stretchr/testify/require"
)

// Page is the page as a plain HTTP client sees it: no cookies and no script.
type Page struct {
	T T
	// URL is what `tacit ui` printed. It ends in a slash.
	URL string
}

// Page has the laptop's daemon serve the page.
func (l *Laptop) Page() Page { return Page{l.T, strings.TrimSpace(l.Run("ui", "--no-open"))} }

// Request prepares a GET of a path below the page or, given a form, a POST.
func (p Page) Request(path string, form url.Values) *http.Request {
	method := http.MethodGet
	if form != nil {
		method = http.MethodPost
	}
	request, err := http.NewRequest(method, p.URL+path, strings.NewReader(form.Encode()))
	require.NoError(p.T, err)
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	return request
}

// Send sends a request and follows its redirects.
func (p Page) Send(request *http.Request) (status int, body string) {
	p.T.Helper()
	response, err := http.DefaultClient.Do(request)
	require.NoError(p.T, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	require.NoError(p.T, err)
	return response.StatusCode, string(text)
}

// Get returns a screen, which must be there.
func (p Page) Get(path string) string {
	p.T.Helper()
	status, body := p.Send(p.Request(path, nil))
	require.Equal(p.T, http.StatusOK, status, "%s: %s", path, body)
	return body
}

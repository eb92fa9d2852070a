package harness

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/require"
)

// Agent is a client of `tacit mcp`.
type Agent struct {
	t       T
	ctx     context.Context
	session *mcp.ClientSession
}

// MCP starts the server in the laptop's folder.
func (l *Laptop) MCP(ctx context.Context) Agent {
	client := mcp.NewClient(&mcp.Implementation{Name: "harness"}, nil)
	session, err := client.Connect(ctx, &mcp.CommandTransport{Command: l.Command("tacit", "mcp")}, nil)
	require.NoError(l.T, err)
	l.T.Cleanup(func() { session.Close() })
	return Agent{l.T, ctx, session}
}

// Call calls a tool with the names and values of its arguments, and returns its text and whether that is an error.
func (a Agent) Call(tool string, arguments ...string) (text string, failed bool) {
	result, err := a.session.CallTool(a.ctx, &mcp.CallToolParams{Name: tool, Arguments: pairs(map[string]string{}, arguments)})
	require.NoError(a.t, err)
	content, ok := result.Content[0].(*mcp.TextContent)
	require.True(a.t, ok)
	return content.Text, result.IsError
}

// pairs adds a list of names and values to an object.
func pairs(object map[string]string, list []string) map[string]string {
	for i := 0; i < len(list); i += 2 {
		object[list[i]] = list[i+1]
	}
	return object
}

const ISSUE = "https://github.com/octo-org/widgets/issues/1";

/** Answers the requests of gh that the tests cause, and leaves Picket's lookups to the mock forge's own world. */
export async function answerGh(request) {
  if (request.method !== "POST") return undefined;
  if (new URL(request.url).pathname !== "/graphql") return Response.json({ html_url: ISSUE }, { status: 201 });
  const { query, variables } = await request.json();
  if (query.includes("createIssue")) return data({ createIssue: { issue: { id: "issue", url: ISSUE } } });
  if (query.includes("addComment")) return data({ addComment: { commentEdge: { node: { url: ISSUE } } } });
  // A mutation names only an id, so the ids carry the destination.
  const name = variables?.name ?? variables?.repo;
  const id = `${variables?.owner}/${name}`;
  if (query.includes("IssueByNumber")) {
    return data({ repository: { hasIssuesEnabled: true, issue: { __typename: "Issue", id: `${id}#1`, url: ISSUE } } });
  }
  if (query.includes("IssueRepositoryInfo")) {
    return data({ repository: { id, name, owner: { login: variables.owner }, hasIssuesEnabled: true } });
  }
}

function data(data) {
  return Response.json({ data });
}

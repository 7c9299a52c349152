// What the token may see, and who holds which role. /_control changes both.
const { FieldError, restError } = require('./errors');

const PERMISSIONS = { admin: 'admin', maintain: 'write', write: 'write', triage: 'read', read: 'read' };
const SAML = 'Resource protected by organization SAML enforcement. You must grant your Personal Access token access to this organization.';

class Access {
  /** The permissions that the token lacks: "contents", "issues", "metadata", "write". */
  lacks = [];
  /** An Actions or app token, which is no member of the organisation. */
  app = false;
  /** By login: { role, private }. */
  people = new Map();
  /** The owner of a parent that single sign-on protects, if the repository is a fork. */
  protectedParent = null;
  /** The pull requests whose threads always fail. */
  broken = new Set();

  get #refusal() { return `Resource not accessible by ${this.app ? 'integration' : 'personal access token'}`; }

  require(permission) {
    if (this.lacks.includes(permission)) throw new FieldError('FORBIDDEN', this.#refusal);
  }

  requireInRest(permission) {
    if (this.lacks.includes(permission)) throw restError(403, this.#refusal);
  }

  requireWhole(item) {
    if (this.broken.has(item.number)) throw new FieldError('INTERNAL', 'Something went wrong while executing your query.');
  }

  parent(call) {
    if (!this.protectedParent) return null;
    call.extraHeaders = { 'x-github-sso': `required; url=https://github.com/orgs/${this.protectedParent}/sso?authorization_request=A1` };
    throw new FieldError('FORBIDDEN', SAML);
  }

  association({ author, association }) {
    return this.app && association === 'MEMBER' && this.people.get(author)?.private ? 'CONTRIBUTOR' : association;
  }

  /** Everybody may read a public repository. */
  permission(login) {
    this.requireInRest('metadata');
    const role = this.people.get(login)?.role ?? 'read';
    return { permission: PERMISSIONS[role], role_name: role };
  }
}

module.exports = { Access, PERMISSIONS };

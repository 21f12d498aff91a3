import nodeForge from "npm:node-forge@1.4.5";

const { pki, md } = nodeForge;
const DAY = 24 * 60 * 60 * 1000;

function certificate({ name, keys, issuer, extensions }) {
  const made = pki.createCertificate();
  made.publicKey = keys.publicKey;
  made.serialNumber = "01";
  made.validity = { notBefore: new Date(Date.now() - DAY), notAfter: new Date(Date.now() + DAY) };
  made.setSubject([{ name: "commonName", value: name }]);
  made.setIssuer([{ name: "commonName", value: issuer.name }]);
  made.setExtensions(extensions);
  made.sign(issuer.keys.privateKey, md.sha256.create());
  return pki.certificateToPem(made);
}

/** A fresh certificate authority, and the certificate and key that it issued for the host, as PEM. */
export function throwawayCertificate(host) {
  const issuer = { name: "Picket test authority", keys: pki.rsa.generateKeyPair(2048) };
  const keys = pki.rsa.generateKeyPair(2048);
  const authority = [{ name: "basicConstraints", cA: true, critical: true }, { name: "keyUsage", keyCertSign: true }];
  const dnsName = 2;
  const server = [
    { name: "subjectAltName", altNames: [{ type: dnsName, value: host }] },
    { name: "extKeyUsage", serverAuth: true },
  ];
  return {
    authority: certificate({ ...issuer, issuer, extensions: authority }),
    cert: certificate({ name: host, keys, issuer, extensions: server }),
    key: pki.privateKeyToPem(keys.privateKey),
  };
}

import { expect, test } from 'vitest';
import { branchUrl, folderUrl, remotePage } from '../../src/text/links';

test.each([
  ['https://github.com/acme/shop.git', 'https://github.com/acme/shop'],
  ['git@github.com:acme/shop.git', 'https://github.com/acme/shop'],
  ['ssh://git@git.example.org:2222/acme/shop', 'https://git.example.org/acme/shop'],
  ['https://dana:s3cret@git.example.org:8443/acme/shop/?token=s3cret#s3cret', 'https://git.example.org:8443/acme/shop'],
  ['https://dana:s3@cret@github.com/acme/shop', 'https://github.com/acme/shop'],
  ['dana:s3cret@github.com:acme/shop', 'https://github.com/acme/shop'],
  ['https://dana.x:123/s3cret@github.com/acme/shop', undefined],
  ['work:acme/shop', undefined],
  ['ssh://git@ssh.github.com:443/a/b', 'https://github.com/a/b'],
  ['ssh://git@altssh.gitlab.com:443/a/b.git', 'https://gitlab.com/a/b'],
  ['git@github.com-work:a/b', 'https://github.com/a/b'],
  ['git@work.github.com:a/b', 'https://github.com/a/b'],
  ['git@git.example.org-work:a/b', undefined],
  ['git@ssh.example.org:a/b', undefined],
  ['git@ssh.dev.azure.com:v3/acme/web/shop', 'https://dev.azure.com/acme/web/_git/shop'],
  ['acme@vs-ssh.visualstudio.com:v3/acme/web/shop', 'https://dev.azure.com/acme/web/_git/shop'],
  ['https://acme@dev.azure.com/acme/web/_git/shop', 'https://dev.azure.com/acme/web/_git/shop'],
  ['/srv/git/shop.git', undefined],
  ['file:///srv/git/shop.git', undefined],
  ['javascript://example.org/x', undefined],
  ['', undefined],
])('the remote %s has the page %s', (remote, page) => expect(remotePage(remote)).toBe(page));

test.each([
  ['https://github.com/a/b', 'https://github.com/a/b/tree/fix/%2312%1B'],
  ['https://gitlab.example.org/a/b', 'https://gitlab.example.org/a/b/-/tree/fix/%2312%1B'],
  ['https://codeberg.org/a/b', 'https://codeberg.org/a/b/src/branch/fix/%2312%1B'],
  ['https://dev.azure.com/a/b/_git/c', 'https://dev.azure.com/a/b/_git/c?version=GBfix%2F%2312%1B'],
])('a branch on %s', (page, url) => expect(branchUrl(page, 'fix/#12\x1b')).toBe(url));

test.each([
  ['/srv/my shop;x', '', 'file:///srv/my%20shop%3Bx'],
  ['/srv/shop', 'devbox', 'file://devbox/srv/shop'],
  ['D:\\Code\\測', '', 'file:///D:/Code/%E6%B8%AC'],
  ['shop', '', undefined],
])('the folder %s on %j', (folder, host, url) => expect(folderUrl(folder, host)).toBe(url));

<#
.SYNOPSIS
Downloads one Picket binary, verifies its checksum, and puts it in a folder.

.PARAMETER Program
picket (the default), or one host's binary, such as picket-codex.

.PARAMETER BaseUrl
Where the archives and SHA256SUMS stand. PICKET_BASE_URL sets it too.

.PARAMETER Dir
Where to put the program. The default is .local/bin in the home folder.

.PARAMETER Target
Another system's binary, such as x86_64-pc-windows-msvc. It is installed without a trial run.
#>
param(
  [string] $Program = 'picket',
  [string] $BaseUrl = $env:PICKET_BASE_URL,
  [string] $Dir = [IO.Path]::Combine($HOME, '.local', 'bin'),
  [string] $Target
)

# A scope of its own, so that piping this into Invoke-Expression leaves the session's preferences alone.
& {
  $ErrorActionPreference = 'Stop'
  # Windows PowerShell downloads far more slowly while it draws a progress bar.
  $ProgressPreference = 'SilentlyContinue'

  # A release fills this in with its own address.
  $DefaultBaseUrl = ''

  function Get-NativeTarget {
    $windows = $env:OS -eq 'Windows_NT'
    $machine = if (-not $windows) { uname -m }
    elseif ($env:PROCESSOR_ARCHITEW6432) { $env:PROCESSOR_ARCHITEW6432 }
    else { $env:PROCESSOR_ARCHITECTURE }
    $cpu = @{ amd64 = 'x86_64'; x86_64 = 'x86_64'; arm64 = 'aarch64'; aarch64 = 'aarch64' }[$machine]
    if (-not $cpu) { throw "There is no binary for ${machine}: Picket is built for x86_64 and aarch64" }
    if ($windows) { "$cpu-pc-windows-msvc" } elseif ($IsMacOS) { "$cpu-apple-darwin" } else { "$cpu-unknown-linux-gnu" }
  }

  function Save-Download($name) {
    $file = [IO.Path]::Combine($work, $name)
    # Invoke-WebRequest in Windows PowerShell would read brackets in the folder's name as a wildcard.
    $client = New-Object Net.WebClient
    try { $client.DownloadFile("$BaseUrl/$name", $file) }
    catch { throw "Cannot download $BaseUrl/${name}: check the base URL and the network ($($_.Exception.GetBaseException().Message))" }
    finally { $client.Dispose() }
    $file
  }

  function Expand-Program($archiveFile, $name, $to) {
    if ($archiveFile.EndsWith('.zip')) {
      Add-Type -AssemblyName System.IO.Compression.FileSystem
      [IO.Compression.ZipFile]::ExtractToDirectory($archiveFile, $to)
    } else {
      tar -xzf $archiveFile -C $to $name
      if ($LASTEXITCODE -ne 0) { throw "Cannot unpack $name from $archiveFile" }
    }
    [IO.Path]::Combine($to, $name)
  }

  if (-not $BaseUrl) { $BaseUrl = $DefaultBaseUrl }
  if (-not $BaseUrl) { throw 'No address to download from: pass -BaseUrl URL' }
  if ($Program -cnotmatch '^[a-z-]+$') { throw "Unknown program `"$Program`": name picket or one like picket-codex" }
  $BaseUrl = $BaseUrl.TrimEnd('/')
  $Dir = $ExecutionContext.SessionState.Path.GetUnresolvedProviderPathFromPSPath($Dir)
  $native = -not $Target
  if ($native) { $Target = Get-NativeTarget }
  $archive, $name = if ($Target -like '*windows*') { "$Program-$Target.zip", "$Program.exe" }
  else { "$Program-$Target.tar.gz", $Program }
  $destination = [IO.Path]::Combine($Dir, $name)
  if ([IO.Directory]::Exists($destination)) { throw "$destination is a folder: pass another -Dir" }

  # Beside the destination, so that the last step is a rename and no hook ever starts half a file.
  $work = [IO.Directory]::CreateDirectory([IO.Path]::Combine($Dir, ".picket.$([Guid]::NewGuid())")).FullName
  try {
    $listed = [IO.File]::ReadAllLines((Save-Download 'SHA256SUMS')) -match "^\w{64} [ *]$([Regex]::Escape($archive))$"
    if (-not $listed) { throw "$BaseUrl/SHA256SUMS does not list ${archive}: check the program's name and the base URL" }
    Write-Output "Downloading $archive"
    $archiveFile = Save-Download $archive
    if ((Get-FileHash -Algorithm SHA256 -LiteralPath $archiveFile).Hash -ne $listed[0].Substring(0, 64)) {
      throw "The checksum of $archive is wrong, so nothing was installed: try again"
    }

    $unpacked = Expand-Program $archiveFile $name $work
    $version = $Program
    if ($native) {
      $version = & $unpacked --version
      if ($LASTEXITCODE -ne 0) { throw "$Program does not run here, so nothing was installed" }
    }
    if ([IO.File]::Exists($destination)) { [IO.File]::Replace($unpacked, $destination, [NullString]::Value) }
    else { [IO.File]::Move($unpacked, $destination) }
  } finally {
    [IO.Directory]::Delete($work, $true)
  }

  $quoted = [Management.Automation.Language.CodeGeneration]::EscapeSingleQuotedStringContent($destination)
  Write-Output "Installed $version in $Dir"
  Write-Output "The hook is not on yet. To turn it on, run: & '$quoted' install"
}

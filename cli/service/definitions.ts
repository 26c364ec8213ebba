// What each system's service manager is given to start the worker: a systemd unit, a launchd agent, a scheduled task.

/** The program and its arguments. */
export type CommandLine = readonly string[];

const xmlText = (text: string): string => text.replace(/[&<>"]/g, (c) => `&#${c.charCodeAt(0)};`);

/** systemd expands % everywhere, and $ in all words but the program's path. */
function unitWord(word: string, at: number): string {
  const escaped = word.replace(/[\\"]/g, '\\$&').replace(at === 0 ? /%/g : /[%$]/g, '$&$&');
  return `"${escaped}"`;
}

export const systemdUnit = (command: CommandLine): string => `[Unit]
Description=collatz-grid worker

[Service]
ExecStart=${command.map(unitWord).join(' ')}
Nice=10
# SIGTERM goes to the worker alone, which saves its work and ends its devices' processes.
KillMode=mixed
Restart=on-failure
RestartSec=60
RestartPreventExitStatus=2

[Install]
WantedBy=default.target
`;

export const launchdAgent = (label: string, command: CommandLine): string => `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
  <key>Label</key><string>${label}</string>
  <key>ProgramArguments</key>
  <array>
${command.map((word) => `    <string>${xmlText(word)}</string>`).join('\n')}
  </array>
  <key>RunAtLoad</key><true/>
  <key>KeepAlive</key><dict><key>SuccessfulExit</key><false/></dict>
  <key>ThrottleInterval</key><integer>60</integer>
  <key>Nice</key><integer>10</integer>
</dict>
</plist>
`;

/** A Windows path has no quotes in it, but a backslash at its end would escape the closing one. */
const windowsWord = (word: string): string => `"${word.replace(/\\+$/, '$&$&')}"`;

/**
 * It runs in the user's own session, where the GPU and the time of the last input can be had, and `conhost --headless`
 * keeps it from opening a window. The settings undo defaults that would end it after three days, or on battery.
 */
export const scheduledTask = (user: string, command: CommandLine): string => `<?xml version="1.0" encoding="UTF-16"?>
<Task version="1.2" xmlns="http://schemas.microsoft.com/windows/2004/02/mit/task">
  <RegistrationInfo><Description>collatz-grid worker</Description></RegistrationInfo>
  <Triggers><LogonTrigger><UserId>${xmlText(user)}</UserId></LogonTrigger></Triggers>
  <Principals>
    <Principal id="Author"><UserId>${xmlText(user)}</UserId><LogonType>InteractiveToken</LogonType></Principal>
  </Principals>
  <Settings>
    <MultipleInstancesPolicy>IgnoreNew</MultipleInstancesPolicy>
    <DisallowStartIfOnBatteries>false</DisallowStartIfOnBatteries>
    <StopIfGoingOnBatteries>false</StopIfGoingOnBatteries>
    <ExecutionTimeLimit>PT0S</ExecutionTimeLimit>
  </Settings>
  <Actions Context="Author">
    <Exec>
      <Command>%SystemRoot%\\System32\\conhost.exe</Command>
      <Arguments>--headless ${xmlText(command.map(windowsWord).join(' '))}</Arguments>
    </Exec>
  </Actions>
</Task>
`;

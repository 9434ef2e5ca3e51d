<!-- A Windows logon task. docs/running.md says how to install it, which fills in the account. -->
<Task version="1.2" xmlns="http://schemas.microsoft.com/windows/2004/02/mit/task">
  <RegistrationInfo>
    <Description>scenegate, the gateway to the Unity Editor</Description>
  </RegistrationInfo>
  <Triggers>
    <LogonTrigger>
      <UserId>YOUR_ACCOUNT</UserId>
    </LogonTrigger>
  </Triggers>
  <Principals>
    <Principal id="User">
      <UserId>YOUR_ACCOUNT</UserId>
      <LogonType>InteractiveToken</LogonType>
      <RunLevel>LeastPrivilege</RunLevel>
    </Principal>
  </Principals>
  <Settings>
    <MultipleInstancesPolicy>IgnoreNew</MultipleInstancesPolicy>
    <!-- By default a task stops on battery or after three days, and runs at a low priority. -->
    <DisallowStartIfOnBatteries>false</DisallowStartIfOnBatteries>
    <StopIfGoingOnBatteries>false</StopIfGoingOnBatteries>
    <ExecutionTimeLimit>PT0S</ExecutionTimeLimit>
    <Priority>5</Priority>
  </Settings>
  <Actions Context="User">
    <Exec>
      <Command>"%USERPROFILE%\.cargo\bin\scenegate.exe"</Command>
      <Arguments>serve</Arguments>
    </Exec>
  </Actions>
</Task>
